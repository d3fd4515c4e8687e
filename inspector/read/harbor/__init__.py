"""What Harbor's formats share."""
