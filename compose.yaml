# The steps are in docs/running.md. Settings come from `betimes setup`, or from a .env file beside this one.
name: betimes

services:
  betimes:
    build:
      context: .
      args:
        EXTRAS: ${EXTRAS:-}
    restart: unless-stopped
    env_file:
      - path: .env
        required: false
    environment:
      BETIMES_DATA_DIR: /data
      OLLAMA_HOST: ollama:11434 # Where `betimes setup` looks.
      NO_PROXY: ollama,host.docker.internal,${NO_PROXY:-}
      no_proxy: ollama,host.docker.internal,${NO_PROXY:-} # Docker may set this spelling, which wins.
    extra_hosts:
      - host.docker.internal:host-gateway
    volumes:
      - betimes:/data

  ollama:
    profiles: [ollama]
    image: ollama/ollama
    restart: unless-stopped
    volumes:
      - ollama:/root/.ollama

volumes:
  betimes:
    name: betimes # The same as with `docker run -v betimes:/data`.
  ollama:
