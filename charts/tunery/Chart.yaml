apiVersion: v2
name: tunery
description: Finds the parameter settings that make a solver fastest, and shows how sure that is.
type: application
version: 0.1.0
appVersion: 0.1.0
kubeVersion: ">=1.27.0-0"
