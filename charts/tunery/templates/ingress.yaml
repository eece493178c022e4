{{- if .Values.ingress.enabled }}
{{- $name := include "tunery.name" . }}
{{- $host := required "ingress.enabled needs ingress.host" .Values.ingress.host }}
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  {{- include "tunery.metadataOf" (list . "scheduler") | nindent 2 }}
  annotations: {{ toJson .Values.ingress.annotations }}
spec:
  {{- with .Values.ingress.className }}
  ingressClassName: {{ . | quote }}
  {{- end }}
  {{- if .Values.ingress.tls }}
  tls:
    - hosts: [{{ $host | quote }}]
      secretName: {{ .Values.ingress.tlsSecret | default (print $name "-tls") | quote }}
  {{- end }}
  rules:
    - host: {{ $host | quote }}
      http:
        # The API and the pages. Probes, metrics and the runners' downloads need no token, and stay inside.
        paths:
          {{- /* Some controllers refuse a dot in an Exact path. */}}
          {{- range $path, $type := dict "/v1" "Prefix" "/jobs" "Prefix" "/studies" "Prefix" "/" "Exact" "/sign-in" "Exact" "/sign-out" "Exact" "/live.js" "ImplementationSpecific" }}
          - path: {{ $path }}
            pathType: {{ $type }}
            backend:
              service: {name: {{ $name }}-scheduler, port: {name: http}}
          {{- end }}
{{- end }}
