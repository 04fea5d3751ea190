"""Planning with a general chat model, from a GGUF file or on a llama-server."""
