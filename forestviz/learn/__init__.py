"""The learners: settings in, trees out. Nothing here draws or knows of scikit-learn."""
