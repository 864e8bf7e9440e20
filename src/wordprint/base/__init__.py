"""What every layer stands on: errors, files, tables, parallel work and search spaces."""
