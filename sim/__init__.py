"""Play thousands of bot games under each rule variant, and see what changed."""
