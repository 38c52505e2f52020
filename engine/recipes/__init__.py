"""What makes a recipe: settings, presets and stop rules, fitted to a problem."""
