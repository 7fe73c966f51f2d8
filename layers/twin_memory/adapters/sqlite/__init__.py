"""A laptop's stores: tables and queues in one SQLite file, and objects in files beside it."""
