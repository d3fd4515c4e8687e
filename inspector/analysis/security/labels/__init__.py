"""The detector against labels that the user already has."""
