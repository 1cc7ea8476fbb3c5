# With this beside docker-compose.yml, nginx ends TLS itself. docs/deployment.md says where the certificate goes.
services:
  nginx:
    ports:
      - "${PUBLISH_TLS:-443}:8443"
    volumes:
      - ./nginx/tls.conf:/etc/nginx/server.d/tls.conf:ro
      - ./tls:/etc/nginx/tls:ro
