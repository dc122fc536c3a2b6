"""Keep the catalogues of messages in step with the code. docs/languages.md has the commands."""
