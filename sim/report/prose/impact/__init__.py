"""What `impact` has found, in words."""
