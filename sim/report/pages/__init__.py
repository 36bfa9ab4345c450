"""The HTML pages and Markdown files, each filled in from templates/."""
