sdk-version: 2.10.0
name: language
version: 1.0.0
source: daml
