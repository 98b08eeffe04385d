# bin/stretto server --conf conf/server.yaml
# Every setting, with its default unless marked as an example. Relative paths start at the working folder.

# data: /srv/data                # example: each file or folder in it is a table of files.default
# writable: false                # whether queries may create, fill and drop tables in it
# trusted_network: false         # allows listening beyond loopback with no TLS or passwords
# drain_timeout: 2m              # how long a node that is told to stop may take to finish its work

catalogs:
  # lake:                        # example: a catalog with a folder for each schema
  #   writable: true
  #   schemas:
  #     sales: /srv/lake/sales

http:
  # host: 127.0.0.1
  # port: 8080
  # socket: /run/stretto.sock    # example: a Unix domain socket, in place of the host and port
  # tls: {certificate: server.pem, key: server.key}    # example
  # password_file: passwords     # example: lines of user:hash; needs tls
  # admins: []                   # users who see and cancel every query
  # allowed_hosts: []            # names that clients may call this server by, besides its address
  # allowed_origins: []          # other sites whose pages may call this server
  # resource_groups: groups.json # example: see docs/resource-groups.md
  # default_catalog: tpch        # example; with data, the default is files.default
  # default_schema: tiny         # example
  # client_timeout: 5m           # how long a client may leave its query unread
  # max_sql_size: 1MB
  # max_header_size: 2MB
  # max_queries: 50000           # queued and running
  # history: 1000                # ended queries that are remembered

cluster:
  # name: stretto                # nodes join only a cluster of the same name
  # host: 127.0.0.1              # an address of this machine that the other nodes can reach
  # port: 5701                   # example: a coordinator's default; a server is clustered only with one
  # join: []                     # coordinators, each as HOST:PORT
  # event_bus_port: 0            # 0 picks a free port
  # exchange_port: 0
  # tls: {certificate: node.pem, key: node.key, authority: ca.pem}    # example
  # silence_timeout: 8s          # how long a member may miss heartbeats

planner:
  # threads: 4                   # example: the default is the number of cores, and at least 4
  # timeout: 3m
  # warm_up: true

scheduler:
  # worker_lease: 7s             # how long a worker may go unheard before its tasks run elsewhere
  # no_workers_wait: 30s
  # task_retries: 3              # after internal errors
  # section_retries: 64          # failures and lost workers that one section survives
  # crash_limit: 3               # a task fails its query once this many workers have died under it
  # overdraft_tasks: 16          # tasks past its slots that a worker takes from queries that have none running
  # straggler_minimum: 2s        # no task gets a second attempt sooner
  # max_batch: 256MB             # the most input that a scan task is given
  # max_backlog: 128MB           # how far a reader may fall behind before producers pause
  # held_results: 2MB            # output that is held back from the client until its task has finished
  # kept_output: 1GB             # consumed output that a query keeps in case it loses a worker
  # writer_min_size: 32MB        # the input that justifies one more writer

worker:
  # slots: 8                     # example: the default is the number of cores
  # memory: 4GB                  # example: the default is half the machine's or container's
  # spill_directory: /var/tmp    # example: the default is Java's temporary folder
  # max_spill_per_query: 100GB
  # rack: r1                     # example: a label for rack-aware placement
  # buffer_memory: 256MB         # example: task output held in memory; the default is a third of the heap
  # max_waiting_tasks: 16        # example: tasks that hold a thread but no slot; the default is 4 a core, and at least 16
  # coordinator_timeout: 15s     # how long a coordinator may be silent before its tasks are dropped
