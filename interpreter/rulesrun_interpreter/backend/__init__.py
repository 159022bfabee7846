"""Back ends turn the intermediate form into something that runs. Each is a `runtime.backend.Backend`."""
