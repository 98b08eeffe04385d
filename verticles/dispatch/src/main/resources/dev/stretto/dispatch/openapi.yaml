openapi: 3.1.0
info:
  title: Stretto
  version: 0.1.0
  description: >-
    A coordinator's HTTP endpoints. Each `X-Presto-` header has an `X-Trino-` twin. A request that is
    refused before it becomes a query gets a 4xx status and one line of plain text.
  license: {name: Apache-2.0, identifier: Apache-2.0}
servers:
  - url: /
security:
  - {}
  - password: []
paths:
  /v1/query:
    post:
      operationId: runQuery
      summary: Run a statement and stream its whole result
      description: >-
        If the query fails after its first rows, the body ends with text that does not parse and the
        connection is closed without the final chunk. Closing the connection cancels the query.
      parameters:
        - {name: format, in: query, description: Overrides Accept, schema: {enum: [json, csv, raw-csv, arrow]}}
        - {name: catalog, in: query, schema: {type: string}}
        - {name: schema, in: query, schema: {type: string}}
        - {name: timeZone, in: query, schema: {type: string, default: UTC}}
        - {name: session, in: query, description: A session property as name=value, schema: {type: array, items: {type: string}}}
        - $ref: '#/components/parameters/User'
        - $ref: '#/components/parameters/Catalog'
        - $ref: '#/components/parameters/Schema'
        - $ref: '#/components/parameters/Session'
      requestBody: {$ref: '#/components/requestBodies/Sql'}
      responses:
        '200':
          description: The result
          headers:
            X-Stretto-Query-Id: {schema: {type: string}}
          content:
            application/json:
              schema:
                type: object
                required: [id, columns, data]
                properties:
                  id: {type: string}
                  columns: {type: array, items: {$ref: '#/components/schemas/Column'}}
                  updateType: {type: string}
                  updateCount: {type: integer}
                  data: {type: array, items: {type: array}}
            text/csv: {}
            application/vnd.apache.arrow.stream: {}
        default:
          description: >-
            The query failed before its first row. 400 for a user error, 403 for denied access, 413 for
            too much SQL, 429 for a full queue, 503 if trying again may succeed, and 500 otherwise.
          content:
            application/json:
              schema:
                type: object
                properties:
                  id: {type: string}
                  error: {$ref: '#/components/schemas/Error'}
    get:
      operationId: listQueries
      summary: List this coordinator's queries, newest first
      parameters:
        - {name: state, in: query, schema: {$ref: '#/components/schemas/QueryState'}}
        - {name: limit, in: query, schema: {type: integer, minimum: 0}}
      responses:
        '200':
          description: Each `sql` is cut to 1,000 characters
          content:
            application/json:
              schema: {type: array, items: {$ref: '#/components/schemas/Query'}}
  /v1/query/{id}:
    parameters: [{$ref: '#/components/parameters/Id'}]
    get:
      operationId: describeQuery
      summary: Describe a query of any coordinator
      responses:
        '200':
          description: The query with its stages and tasks
          content:
            application/json:
              schema: {$ref: '#/components/schemas/QueryDetail'}
        '404': {$ref: '#/components/responses/NotFound'}
    delete:
      operationId: cancelQuery
      summary: Cancel a query of any coordinator
      responses:
        '204': {description: 'The query has ended, or is committing a write'}
        '404': {$ref: '#/components/responses/NotFound'}
  /v1/query/{id}/events:
    parameters: [{$ref: '#/components/parameters/Id'}]
    get:
      operationId: watchQuery
      summary: A snapshot of a query, then each of its events until it ends
      responses:
        '200': {$ref: '#/components/responses/Events'}
        '404': {$ref: '#/components/responses/NotFound'}
  /v1/events:
    get:
      operationId: watchCluster
      summary: The events of all coordinators from now on
      parameters:
        - name: topics
          in: query
          explode: false
          schema: {type: array, items: {enum: [queries, stages, tasks, nodes]}}
      responses:
        '200': {$ref: '#/components/responses/Events'}
  /v1/statement:
    post:
      operationId: submitStatement
      summary: Submit a statement in Presto's and Trino's client protocol
      description: The statement starts at the first GET of `nextUri`. With no user header or password, the user is `anonymous`.
      parameters:
        - $ref: '#/components/parameters/User'
        - $ref: '#/components/parameters/Catalog'
        - $ref: '#/components/parameters/Schema'
        - $ref: '#/components/parameters/Session'
      requestBody: {$ref: '#/components/requestBodies/Sql'}
      responses:
        '200': {$ref: '#/components/responses/QueryResults'}
  /v1/statement/{phase}/{id}/{slug}/{token}:
    description: A `nextUri`, to be followed as given.
    parameters:
      - {name: phase, in: path, required: true, schema: {enum: [queued, executing]}}
      - $ref: '#/components/parameters/Id'
      - {name: slug, in: path, required: true, schema: {type: string}}
      - {name: token, in: path, required: true, schema: {type: integer}}
    get:
      operationId: nextResults
      summary: Wait for the next results, or get the last ones again
      parameters:
        - {name: maxWait, in: query, schema: {type: string, default: 1s}}
      responses:
        '200': {$ref: '#/components/responses/QueryResults'}
        '404': {$ref: '#/components/responses/NotFound'}
        '410': {description: The token is older than the last one}
    head:
      operationId: keepStatementAlive
      summary: Show that the client is still there
      responses:
        '200': {description: Noted}
    delete:
      operationId: cancelStatement
      summary: Cancel the statement
      responses:
        '204': {description: Canceled}
  /v1/node:
    get:
      operationId: listWorkers
      summary: The workers that can take tasks
      responses:
        '200':
          description: One entry for each
          content:
            application/json:
              schema: {type: array, items: {$ref: '#/components/schemas/Node'}}
  /v1/resourceGroups:
    get:
      operationId: listResourceGroups
      summary: This coordinator's resource groups
      responses:
        '200':
          description: The root groups
          content:
            application/json:
              schema: {type: array, items: {$ref: '#/components/schemas/ResourceGroup'}}
  /v1/info:
    get:
      operationId: info
      summary: Version and readiness
      security: []
      responses:
        '200':
          description: This coordinator
          content:
            application/json:
              schema:
                type: object
                properties:
                  nodeId: {type: string}
                  nodeVersion: {type: object, properties: {version: {type: string}}}
                  environment: {type: string}
                  coordinator: {type: boolean}
                  starting: {type: boolean, description: True while there is no worker}
                  state: {enum: [ACTIVE, SHUTTING_DOWN]}
                  uptime: {type: string}
  /v1/info/state:
    get:
      operationId: nodeState
      summary: Whether this coordinator is draining
      security: []
      responses:
        '200':
          description: Its state
          content:
            application/json:
              schema: {enum: [ACTIVE, SHUTTING_DOWN]}
    put:
      operationId: drain
      summary: Make this node, or a worker, finish its work and exit
      parameters:
        - {name: node, in: query, description: A worker's id, schema: {type: string}}
      requestBody:
        required: true
        content:
          application/json:
            schema: {const: SHUTTING_DOWN}
      responses:
        '200': {description: The node is draining}
        '403': {description: The caller is not an admin}
        '404': {description: No worker has that id}
  /metrics:
    get:
      operationId: metrics
      summary: Metrics for Prometheus
      responses:
        '200':
          description: Prometheus's text format
          content: {text/plain: {}}
components:
  securitySchemes:
    password: {type: http, scheme: basic, description: Needed if the server has a password file}
  parameters:
    Id: {name: id, in: path, required: true, schema: {type: string}}
    User: {name: X-Presto-User, in: header, schema: {type: string}}
    Catalog: {name: X-Presto-Catalog, in: header, schema: {type: string}}
    Schema: {name: X-Presto-Schema, in: header, schema: {type: string}}
    Session: {name: X-Presto-Session, in: header, description: 'URL-encoded name=value pairs, joined by commas', schema: {type: string}}
  requestBodies:
    Sql:
      required: true
      description: One statement in UTF-8. The content type is ignored.
      content:
        text/plain:
          schema: {type: string, examples: ['SELECT count(*) FROM tpch.tiny.lineitem']}
  responses:
    NotFound: {description: 'No such query, or it belongs to another user'}
    Events:
      description: Server-sent events. Each `data` line is one event.
      content:
        text/event-stream:
          schema: {$ref: '#/components/schemas/Event'}
    QueryResults:
      description: The statement's progress, rows or error. No `nextUri` means that it has ended.
      content:
        application/json:
          schema:
            type: object
            required: [id, infoUri, stats]
            properties:
              id: {type: string}
              infoUri: {type: string}
              nextUri: {type: string}
              columns: {type: array, items: {$ref: '#/components/schemas/Column'}}
              data: {type: array, items: {type: array}}
              updateType: {type: string}
              updateCount: {type: integer}
              stats: {type: object, properties: {state: {$ref: '#/components/schemas/QueryState'}}}
              error: {$ref: '#/components/schemas/Error'}
  schemas:
    Column:
      type: object
      required: [name, type]
      properties:
        name: {type: string}
        type: {type: string}
        typeSignature: {type: object, description: In the client protocol only}
    Error:
      type: object
      properties:
        message: {type: string}
        errorCode: {type: integer}
        errorName: {type: string}
        errorType: {enum: [USER_ERROR, INTERNAL_ERROR, INSUFFICIENT_RESOURCES, EXTERNAL]}
        retriable: {type: boolean}
        errorLocation: {type: object, properties: {lineNumber: {type: integer}, columnNumber: {type: integer}}}
    Failure:
      type: object
      properties:
        code: {type: string}
        message: {type: string}
        retriable: {type: boolean}
        position: {type: object, properties: {line: {type: integer}, column: {type: integer}}}
    QueryState: {enum: [QUEUED, PLANNING, STARTING, RUNNING, FINISHING, FINISHED, FAILED]}
    WaitReason: {type: string, examples: [RESOURCE_GROUP, SLOT, BUILD_INPUT, SLOW_CLIENT]}
    Time: {type: integer, description: 'Epoch milliseconds, or 0 until reached'}
    Stats:
      type: object
      properties:
        inputRows: {type: integer}
        inputBytes: {type: integer}
        outputRows: {type: integer}
        outputBytes: {type: integer}
        spilledBytes: {type: integer}
        cpuMillis: {type: integer}
        wallMillis: {type: integer}
        waitMillis: {type: integer}
    Query:
      type: object
      required: [id, state, user, sql]
      properties:
        id: {type: string}
        state: {$ref: '#/components/schemas/QueryState'}
        waitingFor: {$ref: '#/components/schemas/WaitReason'}
        user: {type: string}
        source: {type: string}
        sql: {type: string}
        resourceGroup: {type: string}
        createdAt: {$ref: '#/components/schemas/Time'}
        startedAt: {$ref: '#/components/schemas/Time'}
        endedAt: {$ref: '#/components/schemas/Time'}
        totalSplits: {type: integer}
        completedSplits: {type: integer}
        stats: {$ref: '#/components/schemas/Stats'}
        failure: {$ref: '#/components/schemas/Failure'}
    QueryDetail:
      allOf:
        - $ref: '#/components/schemas/Query'
        - type: object
          properties:
            seq: {type: integer, description: The last event that this includes}
            catalog: {type: string}
            schema: {type: string}
            sessionProperties: {type: object, additionalProperties: {type: string}}
            planChanges: {type: array, items: {$ref: '#/components/schemas/PlanChange'}}
            stages:
              type: array
              items:
                allOf:
                  - $ref: '#/components/schemas/Stage'
                  - type: object
                    properties:
                      plan: {type: string}
                      tasks: {type: array, items: {$ref: '#/components/schemas/Task'}}
    Stage:
      type: object
      properties:
        id: {type: integer}
        attempt: {type: integer}
        state: {enum: [PLANNED, SCHEDULING, FINISHED_TASK_SCHEDULING, SCHEDULING_SPLITS, SCHEDULED, RUNNING, FINISHED, CANCELED, ABORTED, FAILED]}
        waitingFor: {$ref: '#/components/schemas/WaitReason'}
        inputs: {type: array, items: {type: integer}}
        section: {type: integer}
        totalSplits: {type: integer}
        completedSplits: {type: integer}
        stats: {$ref: '#/components/schemas/Stats'}
        waitMillis: {type: object, additionalProperties: {type: integer}}
    Task:
      type: object
      properties:
        stage: {type: integer}
        id: {type: integer}
        attempt: {type: integer}
        node: {type: string}
        state: {enum: [PLANNED, RUNNING, FINISHED, CANCELED, ABORTED, FAILED]}
        waitingFor: {$ref: '#/components/schemas/WaitReason'}
        speculative: {type: boolean}
        splits: {type: integer}
        createdAt: {$ref: '#/components/schemas/Time'}
        startedAt: {$ref: '#/components/schemas/Time'}
        endedAt: {$ref: '#/components/schemas/Time'}
        stats: {$ref: '#/components/schemas/Stats'}
        failure: {$ref: '#/components/schemas/Failure'}
    PlanChange:
      type: object
      properties:
        stage: {type: integer}
        kind: {enum: [SWAP_JOIN_SIDES, BROADCAST_JOIN, PARTITION_COUNT, SPLIT_SKEW, SKIP_STAGE, DYNAMIC_FILTER]}
        reason: {type: string}
    Node:
      type: object
      properties:
        id: {type: string}
        uri: {type: string}
        rack: {type: string}
        state: {enum: [ACTIVE, DRAINING, GONE]}
        slots: {type: integer}
        runningTasks: {type: integer}
        waitingTasks: {type: integer}
        memoryBytes: {type: integer}
        bufferedBytes: {type: integer}
        spilledBytes: {type: integer}
        cores: {type: object, properties: {name: {type: string}, count: {type: integer}}}
    ResourceGroup:
      type: object
      properties:
        id: {type: string}
        schedulingPolicy: {enum: [FAIR, WEIGHTED, WEIGHTED_FAIR, QUERY_PRIORITY]}
        schedulingWeight: {type: integer}
        runningQueries: {type: integer}
        queuedQueries: {type: integer}
        softConcurrencyLimit: {type: integer}
        hardConcurrencyLimit: {type: integer}
        maxQueued: {type: integer}
        memoryBytes: {type: integer}
        softMemoryLimitBytes: {type: integer}
        cpuUsageMillis: {type: integer}
        limitedBy: {enum: [CONCURRENCY, WORKERS, MEMORY, CPU]}
        subGroups: {type: array, items: {$ref: '#/components/schemas/ResourceGroup'}}
    Event:
      type: object
      required: [version, type, coordinator, seq, time, status]
      properties:
        version: {const: 1}
        type: {enum: [snapshot, query, stage, task, planChange, node]}
        coordinator: {type: string}
        queryId: {type: string}
        user: {type: string}
        seq: {type: integer}
        time: {$ref: '#/components/schemas/Time'}
        status:
          anyOf:
            - $ref: '#/components/schemas/QueryDetail'
            - $ref: '#/components/schemas/Stage'
            - $ref: '#/components/schemas/Task'
            - $ref: '#/components/schemas/PlanChange'
            - $ref: '#/components/schemas/Node'
