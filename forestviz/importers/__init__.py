"""Read the fitted trees of other libraries, and recover what each of them was grown on."""
