# bin/stretto coordinator --conf conf/coordinator.yaml
# conf/server.yaml lists every setting. Workers learn the catalogs from here, and need the files at the same paths.

# data: /srv/data

http:
  port: 8080
  # To serve other machines:
  # host: 0.0.0.0
  # tls: {certificate: server.pem, key: server.key}
  # password_file: passwords
  # admins: [admin]

cluster:
  port: 5701
  # For workers on other machines:
  # host: coordinator.example
  # tls: {certificate: node.pem, key: node.key, authority: ca.pem}
  # For a second coordinator of the same workers:
  # join: ["other-coordinator.example:5701"]
