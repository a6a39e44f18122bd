global:
  scrape_interval: 10s
  evaluation_interval: 30s

rule_files:
  - /etc/prometheus/alerts.yaml

scrape_configs:
  - job_name: penstock
    authorization:
      credentials_file: /tmp/penstock-token
    static_configs:
      - targets: ["node1:8470", "node2:8470"]
