"""The few changes worth most to one person: finding, pricing, applying and checking them."""
