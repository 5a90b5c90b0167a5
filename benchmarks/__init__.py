"""Speed, memory and fidelity figures. Each module has a `main(home)`."""
