# Kafka, two Penstock nodes, Prometheus and Grafana on one machine. See docs/docker.md.

x-token: &token ${PENSTOCK_ADMIN_TOKEN:?Set PENSTOCK_ADMIN_TOKEN to a long random secret}

x-settings: &settings
  PENSTOCK_ADMIN_TOKEN: *token
  PENSTOCK_BOOTSTRAP_SERVERS: kafka:9092
  PENSTOCK_KAFKA_WAIT: 2m

x-node: &node
  build:
    context: ..
    dockerfile: docker/Dockerfile
  depends_on: [kafka]
  mem_limit: 2g
  restart: unless-stopped
  # This covers the drain (10 s) and the close after it. Raise it with PENSTOCK_DRAIN_TIMEOUT.
  stop_grace_period: 1m

services:
  kafka:
    image: apache/kafka:4.4.0
    restart: unless-stopped
    stop_grace_period: 1m
    environment:
      KAFKA_NODE_ID: "1"
      KAFKA_PROCESS_ROLES: broker,controller
      KAFKA_LISTENERS: PLAINTEXT://:9092,CONTROLLER://:9093
      KAFKA_ADVERTISED_LISTENERS: PLAINTEXT://kafka:9092
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@kafka:9093
      KAFKA_LOG_DIRS: /var/lib/kafka/data
      KAFKA_AUTO_CREATE_TOPICS_ENABLE: "false"
      KAFKA_GROUP_INITIAL_REBALANCE_DELAY_MS: "0"
      # With one broker there is no replica to fall back on, so it syncs before it acknowledges.
      KAFKA_LOG_FLUSH_INTERVAL_MESSAGES: "1"
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: "1"
      KAFKA_TRANSACTION_STATE_LOG_REPLICATION_FACTOR: "1"
      KAFKA_TRANSACTION_STATE_LOG_MIN_ISR: "1"
      # Offsets outlive any pause in use: without them a set would read its input again.
      KAFKA_OFFSETS_RETENTION_MINUTES: "2147483647"
      # A dead node's open transaction holds up its readers until the broker aborts it.
      KAFKA_TRANSACTION_ABORT_TIMED_OUT_TRANSACTION_CLEANUP_INTERVAL_MS: "1000"
    volumes: ["kafka:/var/lib/kafka/data"]

  node1:
    <<: *node
    environment:
      <<: *settings
      PENSTOCK_NODE_ID: node1
      PENSTOCK_ADVERTISE: node1
    ports: ["127.0.0.1:8470:8470", "127.0.0.1:6380:6380"]
    volumes: ["node1:/var/lib/penstock"]

  node2:
    <<: *node
    environment:
      <<: *settings
      PENSTOCK_NODE_ID: node2
      PENSTOCK_ADVERTISE: node2
    ports: ["127.0.0.1:8471:8470", "127.0.0.1:6381:6380"]
    volumes: ["node2:/var/lib/penstock"]

  prometheus:
    image: prom/prometheus:v3.5.0
    restart: unless-stopped
    environment:
      TOKEN: *token
    # Prometheus reads a token from a file, not from a variable.
    entrypoint:
      - sh
      - -c
      - >-
        printenv TOKEN > /tmp/penstock-token && exec prometheus
        --config.file=/etc/prometheus/penstock.yaml --storage.tsdb.path=/prometheus
    ports: ["127.0.0.1:9090:9090"]
    volumes:
      - ./prometheus.yaml:/etc/prometheus/penstock.yaml:ro
      - ../grafana/alerts.yaml:/etc/prometheus/alerts.yaml:ro
      - prometheus:/prometheus

  grafana:
    image: grafana/grafana:12.1.0
    restart: unless-stopped
    depends_on: [prometheus]
    environment:
      GF_AUTH_ANONYMOUS_ENABLED: "true"
      GF_SECURITY_ADMIN_PASSWORD: *token
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /etc/grafana/dashboards/news.json
    ports: ["127.0.0.1:3000:3000"]
    volumes:
      - ../grafana/provisioning:/etc/grafana/provisioning:ro
      - ../grafana/dashboards:/etc/grafana/dashboards:ro

volumes:
  kafka:
  node1:
  node2:
  prometheus:
