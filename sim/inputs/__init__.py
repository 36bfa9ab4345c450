"""What people type: values, ranges and TOML files, and the errors that name a mistake."""
