from signup import postcodes

tidy = postcodes.tidy
