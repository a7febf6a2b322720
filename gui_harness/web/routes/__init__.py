"""The routes, by subject. docs/guides/web.md lists them."""
