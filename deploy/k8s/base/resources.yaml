# Generated from the chart and values.yaml by `make manifests`.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: tunery-from-workers
  namespace: tunery
  labels:
    app.kubernetes.io/name: tunery
    app.kubernetes.io/instance: tunery
spec:
  podSelector:
    matchLabels:
      app.kubernetes.io/name: tunery
      app.kubernetes.io/instance: tunery
    matchExpressions:
    - key: app.kubernetes.io/component
      operator: In
      values:
      - runner
      - surrogate
      - analyzer
  policyTypes:
  - Egress
  egress:
  - ports:
    - port: 53
      protocol: UDP
    - port: 53
      protocol: TCP
  - to:
    - podSelector:
        matchExpressions:
        - key: app.kubernetes.io/component
          operator: In
          values:
          - scheduler
        matchLabels:
          app.kubernetes.io/instance: tunery
          app.kubernetes.io/name: tunery
    ports:
    - port: 8470
  - to:
    - podSelector:
        matchExpressions:
        - key: app.kubernetes.io/component
          operator: In
          values:
          - rabbitmq
        matchLabels:
          app.kubernetes.io/instance: tunery
          app.kubernetes.io/name: tunery
    ports:
    - port: 5672
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: tunery-to-scheduler
  namespace: tunery
  labels:
    app.kubernetes.io/name: tunery
    app.kubernetes.io/instance: tunery
spec:
  podSelector:
    matchLabels:
      app.kubernetes.io/name: tunery
      app.kubernetes.io/instance: tunery
    matchExpressions:
    - key: app.kubernetes.io/component
      operator: In
      values:
      - scheduler
  policyTypes:
  - Ingress
  ingress:
  - ports:
    - port: 8470
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: tunery-to-metrics
  namespace: tunery
  labels:
    app.kubernetes.io/name: tunery
    app.kubernetes.io/instance: tunery
spec:
  podSelector:
    matchLabels:
      app.kubernetes.io/name: tunery
      app.kubernetes.io/instance: tunery
    matchExpressions:
    - key: app.kubernetes.io/component
      operator: In
      values:
      - scheduler
      - runner
      - surrogate
      - analyzer
  policyTypes:
  - Ingress
  ingress:
  - ports:
    - port: 8470
    from:
    - podSelector:
        matchExpressions:
        - key: app.kubernetes.io/component
          operator: In
          values:
          - prometheus
        matchLabels:
          app.kubernetes.io/instance: tunery
          app.kubernetes.io/name: tunery
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: tunery-to-rabbitmq
  namespace: tunery
  labels:
    app.kubernetes.io/name: tunery
    app.kubernetes.io/instance: tunery
spec:
  podSelector:
    matchLabels:
      app.kubernetes.io/name: tunery
      app.kubernetes.io/instance: tunery
    matchExpressions:
    - key: app.kubernetes.io/component
      operator: In
      values:
      - rabbitmq
  policyTypes:
  - Ingress
  ingress:
  - ports:
    - port: 5672
    from:
    - podSelector:
        matchExpressions:
        - key: app.kubernetes.io/component
          operator: In
          values:
          - scheduler
          - runner
          - surrogate
          - analyzer
        matchLabels:
          app.kubernetes.io/instance: tunery
          app.kubernetes.io/name: tunery
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: tunery-to-postgresql
  namespace: tunery
  labels:
    app.kubernetes.io/name: tunery
    app.kubernetes.io/instance: tunery
spec:
  podSelector:
    matchLabels:
      app.kubernetes.io/name: tunery
      app.kubernetes.io/instance: tunery
    matchExpressions:
    - key: app.kubernetes.io/component
      operator: In
      values:
      - postgresql
  policyTypes:
  - Ingress
  ingress:
  - ports:
    - port: 5432
    from:
    - podSelector:
        matchExpressions:
        - key: app.kubernetes.io/component
          operator: In
          values:
          - scheduler
        matchLabels:
          app.kubernetes.io/instance: tunery
          app.kubernetes.io/name: tunery
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: tunery-rabbitmq
  namespace: tunery
  labels:
    app.kubernetes.io/name: tunery
    app.kubernetes.io/instance: tunery
    app.kubernetes.io/component: rabbitmq
data:
  20-tunery.conf: |
    total_memory_available_override_value = 1073741824
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: tunery-scheduler
  namespace: tunery
  labels:
    app.kubernetes.io/name: tunery
    app.kubernetes.io/instance: tunery
    app.kubernetes.io/component: scheduler
  annotations:
    helm.sh/resource-policy: keep
spec:
  accessModes:
  - ReadWriteOnce
  resources:
    requests:
      storage: 20Gi
---
apiVersion: v1
kind: Service
metadata:
  name: tunery-postgresql
  namespace: tunery
  labels:
    app.kubernetes.io/name: tunery
    app.kubernetes.io/instance: tunery
    app.kubernetes.io/component: postgresql
spec:
  selector:
    app.kubernetes.io/name: tunery
    app.kubernetes.io/instance: tunery
    app.kubernetes.io/component: postgresql
  ports:
  - name: postgresql
    port: 5432
    targetPort: postgresql
---
apiVersion: v1
kind: Service
metadata:
  name: tunery-rabbitmq
  namespace: tunery
  labels:
    app.kubernetes.io/name: tunery
    app.kubernetes.io/instance: tunery
    app.kubernetes.io/component: rabbitmq
spec:
  selector:
    app.kubernetes.io/name: tunery
    app.kubernetes.io/instance: tunery
    app.kubernetes.io/component: rabbitmq
  ports:
  - name: amqp
    port: 5672
    targetPort: amqp
---
apiVersion: v1
kind: Service
metadata:
  name: tunery-scheduler
  namespace: tunery
  labels:
    app.kubernetes.io/name: tunery
    app.kubernetes.io/instance: tunery
    app.kubernetes.io/component: scheduler
spec:
  selector:
    app.kubernetes.io/name: tunery
    app.kubernetes.io/instance: tunery
    app.kubernetes.io/component: scheduler
  ports:
  - name: http
    port: 8470
    targetPort: http
  publishNotReadyAddresses: true
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: tunery-runner-default
  namespace: tunery
  labels:
    app.kubernetes.io/component: runner
    app.kubernetes.io/instance: tunery
    app.kubernetes.io/name: tunery
    tunery/pool: default
spec:
  replicas: 1
  strategy:
    rollingUpdate:
      maxSurge: 0
      maxUnavailable: 50%
  selector:
    matchLabels:
      app.kubernetes.io/component: runner
      app.kubernetes.io/instance: tunery
      app.kubernetes.io/name: tunery
      tunery/pool: default
  template:
    metadata:
      labels:
        app.kubernetes.io/component: runner
        app.kubernetes.io/instance: tunery
        app.kubernetes.io/name: tunery
        tunery/pool: default
      annotations:
        cluster-autoscaler.kubernetes.io/safe-to-evict: 'true'
    spec:
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        fsGroup: 10001
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile:
          type: RuntimeDefault
      automountServiceAccountToken: false
      terminationGracePeriodSeconds: 30
      containers:
      - name: runner
        image: tunery:0.1.0
        imagePullPolicy: IfNotPresent
        terminationMessagePolicy: FallbackToLogsOnError
        securityContext:
          allowPrivilegeEscalation: false
          readOnlyRootFilesystem: true
          capabilities:
            drop:
            - ALL
        command:
        - python
        - -I
        - -m
        - tunery_runner
        env:
        - name: TUNERY_BROKER_URL
          valueFrom:
            secretKeyRef:
              name: tunery
              key: TUNERY_BROKER_URL
        - name: HOME
          value: /tmp
        - name: TUNERY_CACHE_SIZE
          value: 512MiB
        - name: TUNERY_LISTEN_HOST
          value: 0.0.0.0
        - name: TUNERY_LISTEN_PORT
          value: '8470'
        - name: TUNERY_LOG_LEVEL
          value: info
        - name: TUNERY_MEMORY
          value: 4096MiB
        - name: TUNERY_POOL
          value: default
        - name: TUNERY_RAM_DIR
          value: /var/tunery-ram
        - name: TUNERY_URL
          value: http://tunery-scheduler:8470
        ports:
        - name: http
          containerPort: 8470
        startupProbe:
          httpGet:
            path: /healthz
            port: http
          periodSeconds: 2
          timeoutSeconds: 2
          failureThreshold: 90
        livenessProbe:
          httpGet:
            path: /healthz
            port: http
          periodSeconds: 20
          timeoutSeconds: 10
          failureThreshold: 6
        readinessProbe:
          httpGet:
            path: /readyz
            port: http
          periodSeconds: 5
          timeoutSeconds: 5
        resources:
          limits:
            cpu: '2'
            memory: 5280Mi
          requests:
            cpu: '2'
            memory: 5280Mi
        volumeMounts:
        - name: tmp
          mountPath: /tmp
        - name: ram
          mountPath: /var/tunery-ram
      volumes:
      - name: tmp
        emptyDir: {}
      - name: ram
        emptyDir:
          medium: Memory
          sizeLimit: 1Gi
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: tunery-scheduler
  namespace: tunery
  labels:
    app.kubernetes.io/name: tunery
    app.kubernetes.io/instance: tunery
    app.kubernetes.io/component: scheduler
spec:
  replicas: 1
  strategy:
    type: Recreate
  selector:
    matchLabels:
      app.kubernetes.io/name: tunery
      app.kubernetes.io/instance: tunery
      app.kubernetes.io/component: scheduler
  template:
    metadata:
      labels:
        app.kubernetes.io/name: tunery
        app.kubernetes.io/instance: tunery
        app.kubernetes.io/component: scheduler
    spec:
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        fsGroup: 10001
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile:
          type: RuntimeDefault
      automountServiceAccountToken: false
      containers:
      - name: scheduler
        image: tunery:0.1.0
        imagePullPolicy: IfNotPresent
        terminationMessagePolicy: FallbackToLogsOnError
        securityContext:
          allowPrivilegeEscalation: false
          readOnlyRootFilesystem: true
          capabilities:
            drop:
            - ALL
        command:
        - tunery
        - serve
        - scheduler
        env:
        - name: TUNERY_TOKEN
          valueFrom:
            secretKeyRef:
              name: tunery
              key: TUNERY_TOKEN
        - name: TUNERY_DATABASE_URL
          valueFrom:
            secretKeyRef:
              name: tunery
              key: TUNERY_DATABASE_URL
        - name: TUNERY_BROKER_URL
          valueFrom:
            secretKeyRef:
              name: tunery
              key: TUNERY_BROKER_URL
        - name: TUNERY_DATA_DIR
          value: /var/lib/tunery
        - name: TUNERY_IMAGE_POOLS
          value: '{}'
        - name: TUNERY_LISTEN_HOST
          value: 0.0.0.0
        - name: TUNERY_LISTEN_PORT
          value: '8470'
        - name: TUNERY_LOG_LEVEL
          value: info
        - name: TUNERY_URL
          value: http://tunery-scheduler:8470
        ports:
        - name: http
          containerPort: 8470
        startupProbe:
          httpGet:
            path: /healthz
            port: http
          periodSeconds: 2
          timeoutSeconds: 2
          failureThreshold: 90
        livenessProbe:
          httpGet:
            path: /healthz
            port: http
          periodSeconds: 20
          timeoutSeconds: 10
          failureThreshold: 6
        readinessProbe:
          httpGet:
            path: /readyz
            port: http
          periodSeconds: 5
          timeoutSeconds: 5
        resources:
          limits:
            memory: 2Gi
          requests:
            cpu: 500m
            memory: 512Mi
        volumeMounts:
        - name: tmp
          mountPath: /tmp
        - name: data
          mountPath: /var/lib/tunery
      volumes:
      - name: tmp
        emptyDir: {}
      - name: data
        persistentVolumeClaim:
          claimName: tunery-scheduler
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: tunery-surrogate
  namespace: tunery
  labels:
    app.kubernetes.io/name: tunery
    app.kubernetes.io/instance: tunery
    app.kubernetes.io/component: surrogate
spec:
  replicas: 1
  selector:
    matchLabels:
      app.kubernetes.io/name: tunery
      app.kubernetes.io/instance: tunery
      app.kubernetes.io/component: surrogate
  template:
    metadata:
      labels:
        app.kubernetes.io/name: tunery
        app.kubernetes.io/instance: tunery
        app.kubernetes.io/component: surrogate
    spec:
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        fsGroup: 10001
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile:
          type: RuntimeDefault
      automountServiceAccountToken: false
      containers:
      - name: surrogate
        image: tunery:0.1.0
        imagePullPolicy: IfNotPresent
        terminationMessagePolicy: FallbackToLogsOnError
        securityContext:
          allowPrivilegeEscalation: false
          readOnlyRootFilesystem: true
          capabilities:
            drop:
            - ALL
        command:
        - tunery
        - serve
        - surrogate
        env:
        - name: TUNERY_BROKER_URL
          valueFrom:
            secretKeyRef:
              name: tunery
              key: TUNERY_BROKER_URL
        - name: TUNERY_LISTEN_HOST
          value: 0.0.0.0
        - name: TUNERY_LISTEN_PORT
          value: '8470'
        - name: TUNERY_LOG_LEVEL
          value: info
        - name: TUNERY_URL
          value: http://tunery-scheduler:8470
        ports:
        - name: http
          containerPort: 8470
        startupProbe:
          httpGet:
            path: /healthz
            port: http
          periodSeconds: 2
          timeoutSeconds: 2
          failureThreshold: 90
        livenessProbe:
          httpGet:
            path: /healthz
            port: http
          periodSeconds: 20
          timeoutSeconds: 10
          failureThreshold: 6
        readinessProbe:
          httpGet:
            path: /readyz
            port: http
          periodSeconds: 5
          timeoutSeconds: 5
        resources:
          limits:
            memory: 2Gi
          requests:
            cpu: 500m
            memory: 512Mi
        volumeMounts:
        - name: tmp
          mountPath: /tmp
      volumes:
      - name: tmp
        emptyDir: {}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: tunery-analyzer
  namespace: tunery
  labels:
    app.kubernetes.io/name: tunery
    app.kubernetes.io/instance: tunery
    app.kubernetes.io/component: analyzer
spec:
  replicas: 1
  selector:
    matchLabels:
      app.kubernetes.io/name: tunery
      app.kubernetes.io/instance: tunery
      app.kubernetes.io/component: analyzer
  template:
    metadata:
      labels:
        app.kubernetes.io/name: tunery
        app.kubernetes.io/instance: tunery
        app.kubernetes.io/component: analyzer
    spec:
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        fsGroup: 10001
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile:
          type: RuntimeDefault
      automountServiceAccountToken: false
      containers:
      - name: analyzer
        image: tunery:0.1.0
        imagePullPolicy: IfNotPresent
        terminationMessagePolicy: FallbackToLogsOnError
        securityContext:
          allowPrivilegeEscalation: false
          readOnlyRootFilesystem: true
          capabilities:
            drop:
            - ALL
        command:
        - tunery
        - serve
        - analyzer
        env:
        - name: TUNERY_BROKER_URL
          valueFrom:
            secretKeyRef:
              name: tunery
              key: TUNERY_BROKER_URL
        - name: TUNERY_LISTEN_HOST
          value: 0.0.0.0
        - name: TUNERY_LISTEN_PORT
          value: '8470'
        - name: TUNERY_LOG_LEVEL
          value: info
        - name: TUNERY_URL
          value: http://tunery-scheduler:8470
        ports:
        - name: http
          containerPort: 8470
        startupProbe:
          httpGet:
            path: /healthz
            port: http
          periodSeconds: 2
          timeoutSeconds: 2
          failureThreshold: 90
        livenessProbe:
          httpGet:
            path: /healthz
            port: http
          periodSeconds: 20
          timeoutSeconds: 10
          failureThreshold: 6
        readinessProbe:
          httpGet:
            path: /readyz
            port: http
          periodSeconds: 5
          timeoutSeconds: 5
        resources:
          limits:
            memory: 2Gi
          requests:
            cpu: 100m
            memory: 256Mi
        volumeMounts:
        - name: tmp
          mountPath: /tmp
      volumes:
      - name: tmp
        emptyDir: {}
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: tunery-postgresql
  namespace: tunery
  labels:
    app.kubernetes.io/name: tunery
    app.kubernetes.io/instance: tunery
    app.kubernetes.io/component: postgresql
spec:
  serviceName: tunery-postgresql
  replicas: 1
  selector:
    matchLabels:
      app.kubernetes.io/name: tunery
      app.kubernetes.io/instance: tunery
      app.kubernetes.io/component: postgresql
  template:
    metadata:
      labels:
        app.kubernetes.io/name: tunery
        app.kubernetes.io/instance: tunery
        app.kubernetes.io/component: postgresql
    spec:
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 999
        runAsGroup: 999
        fsGroup: 999
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile:
          type: RuntimeDefault
      automountServiceAccountToken: false
      terminationGracePeriodSeconds: 60
      containers:
      - name: postgresql
        image: docker.io/library/postgres:18
        imagePullPolicy: IfNotPresent
        terminationMessagePolicy: FallbackToLogsOnError
        securityContext:
          allowPrivilegeEscalation: false
          readOnlyRootFilesystem: true
          capabilities:
            drop:
            - ALL
        env:
        - name: PGDATA
          value: /var/lib/postgresql/tunery
        - name: POSTGRES_USER
          value: tunery
        - name: POSTGRES_DB
          value: tunery
        - name: POSTGRES_PASSWORD
          valueFrom:
            secretKeyRef:
              name: tunery
              key: POSTGRES_PASSWORD
        ports:
        - name: postgresql
          containerPort: 5432
        readinessProbe:
          exec:
            command:
            - pg_isready
            - --host=127.0.0.1
            - --port=5432
            - --username=tunery
          periodSeconds: 5
          timeoutSeconds: 5
        resources:
          limits:
            memory: 1Gi
          requests:
            cpu: 250m
            memory: 256Mi
        volumeMounts:
        - name: tmp
          mountPath: /tmp
        - name: socket
          mountPath: /var/run/postgresql
        - name: data
          mountPath: /var/lib/postgresql
      volumes:
      - name: tmp
        emptyDir: {}
      - name: socket
        emptyDir: {}
  volumeClaimTemplates:
  - metadata:
      name: data
    spec:
      accessModes:
      - ReadWriteOnce
      resources:
        requests:
          storage: 10Gi
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: tunery-rabbitmq
  namespace: tunery
  labels:
    app.kubernetes.io/name: tunery
    app.kubernetes.io/instance: tunery
    app.kubernetes.io/component: rabbitmq
spec:
  serviceName: tunery-rabbitmq
  replicas: 1
  selector:
    matchLabels:
      app.kubernetes.io/name: tunery
      app.kubernetes.io/instance: tunery
      app.kubernetes.io/component: rabbitmq
  template:
    metadata:
      labels:
        app.kubernetes.io/name: tunery
        app.kubernetes.io/instance: tunery
        app.kubernetes.io/component: rabbitmq
    spec:
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 999
        runAsGroup: 999
        fsGroup: 999
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile:
          type: RuntimeDefault
      automountServiceAccountToken: false
      terminationGracePeriodSeconds: 60
      containers:
      - name: rabbitmq
        image: docker.io/library/rabbitmq:4.2
        imagePullPolicy: IfNotPresent
        terminationMessagePolicy: FallbackToLogsOnError
        securityContext:
          allowPrivilegeEscalation: false
          readOnlyRootFilesystem: true
          capabilities:
            drop:
            - ALL
        env:
        - name: RABBITMQ_NODENAME
          value: rabbit@localhost
        - name: RABBITMQ_DEFAULT_USER
          value: tunery
        - name: RABBITMQ_DEFAULT_PASS
          valueFrom:
            secretKeyRef:
              name: tunery
              key: RABBITMQ_PASSWORD
        ports:
        - name: amqp
          containerPort: 5672
        readinessProbe:
          tcpSocket:
            port: amqp
          periodSeconds: 5
        resources:
          limits:
            memory: 1Gi
          requests:
            cpu: 250m
            memory: 512Mi
        volumeMounts:
        - name: tmp
          mountPath: /tmp
        - name: home
          mountPath: /var/lib/rabbitmq
        - name: data
          mountPath: /var/lib/rabbitmq/mnesia
        - name: settings
          mountPath: /etc/rabbitmq/conf.d/20-tunery.conf
          subPath: 20-tunery.conf
      volumes:
      - name: tmp
        emptyDir: {}
      - name: home
        emptyDir: {}
      - name: settings
        configMap:
          name: tunery-rabbitmq
  volumeClaimTemplates:
  - metadata:
      name: data
    spec:
      accessModes:
      - ReadWriteOnce
      resources:
        requests:
          storage: 4Gi
