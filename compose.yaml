# Replicas behind one address, sharing a store, in front of vLLM. See docs/replicas.md.
services:
  gateway:
    image: caddy:2
    ports: ["${FOVEAL_LISTEN:-127.0.0.1:8737}:8737"]
    configs:
      - { source: caddyfile, target: /etc/caddy/Caddyfile }
    depends_on:
      foveal: { condition: service_healthy }
    restart: unless-stopped

  foveal:
    build: .
    command: ["--allow-host", "${FOVEAL_NAME:-localhost}"]
    environment:
      FOVEAL_TOKEN: ${FOVEAL_TOKEN:?Set FOVEAL_TOKEN to a long random text}
      FOVEAL_CACHE_URL: redis://valkey:6379/0
      FOVEAL_BACKEND: ${FOVEAL_BACKEND:-vllm}
      FOVEAL_BASE_URL: ${FOVEAL_BASE_URL:-http://vllm:8000/v1}
      FOVEAL_MODEL: &model ${FOVEAL_MODEL:-Qwen/Qwen3-VL-8B-Instruct}
    deploy:
      replicas: 2
    depends_on: [valkey]
    # As long as one request may take, so that the work in hand is finished.
    stop_grace_period: 5m10s
    restart: unless-stopped

  valkey:
    image: valkey/valkey:8
    command: ["valkey-server", "--save", "", "--maxmemory", "1536mb", "--maxmemory-policy", "allkeys-lru"]
    restart: unless-stopped

  vllm:
    image: vllm/vllm-openai:${VLLM_VERSION:-latest}
    command: [*model, "--max-model-len", "32768"]
    ipc: host
    volumes: ["models:/root/.cache/huggingface"]
    deploy:
      resources:
        reservations:
          devices:
            - { driver: nvidia, count: all, capabilities: [gpu] }
    restart: unless-stopped

configs:
  caddyfile:
    content: |
      :8737 {
        reverse_proxy {
          dynamic a foveal 8737 {
            refresh 5s
          }
          lb_policy least_conn
          lb_try_duration 5s
        }
      }

volumes:
  models:
