"""Check what a file declares: options, components, actions, triggers and scoring."""
