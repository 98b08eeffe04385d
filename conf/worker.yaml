# bin/stretto worker --conf conf/worker.yaml
# conf/server.yaml lists every setting.

cluster:
  join: ["127.0.0.1:5701"]
  # For a coordinator on another machine:
  # host: worker1.example
  # tls: {certificate: node.pem, key: node.key, authority: ca.pem}

worker:
  # slots: 8
  # memory: 16GB
  # spill_directory: /var/tmp
  # rack: r1
