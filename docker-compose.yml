# A master and three simulated units, which pair, calibrate and play by themselves. See docs/installing.md.
name: roomlight

x-service: &service
  build: { context: ., target: roomlight }
  restart: unless-stopped
  init: true
  logging: { driver: local }

x-unit: &unit
  <<: *service
  depends_on:
    master: { condition: service_healthy }
  environment: &unit-environment
    ROOMLIGHT_PAIRING_FILE: /data/pairing/code
    ROOMLIGHT_STATE: /data/state
  volumes:
    - pairing:/data/pairing:ro
    - state:/data/state
  healthcheck: &health
    test: [CMD, node, -e, "fetch('http://127.0.0.1:7421/healthz').then(({ ok }) => process.exit(ok ? 0 : 1))"]
    interval: 10s
    timeout: 5s
    start_period: 30s

services:
  master:
    <<: *service
    command: >-
      master --site /data/site --host 0.0.0.0 --port 7420 --public-url http://localhost:7420
      --simulate ${SIMULATED_UNITS:-3}
    environment:
      ROOMLIGHT_PAIRING_FILE: /data/pairing/code
    ports:
      - ${PUBLISH_ON:-127.0.0.1}:7420:7420
    volumes:
      - site:/data/site
      - pairing:/data/pairing
    healthcheck:
      <<: *health
      # Any answer will do. The units wait for this, and must start even while a failed game makes it 503.
      test: [CMD, node, -e, "fetch('http://127.0.0.1:7420/healthz').then(() => process.exit(0))"]

  unit-1:
    <<: *unit
    command: unit --master http://master:7420 --name unit-1 --sensor sim:1 --display sim:1 --health-port 7421

  unit-2:
    <<: *unit
    command: unit --master http://master:7420 --name unit-2 --sensor sim:2 --display sim:2 --health-port 7421

  unit-3:
    <<: *unit
    command: unit --master http://master:7420 --name unit-3 --sensor sim:3 --display sim:3 --health-port 7421

  # A real sensor and projector on a Linux host:
  #   SIMULATED_UNITS=0 PROJECTOR=HDMI-1 docker compose --profile usb up -d master usb-unit
  usb-unit:
    <<: *unit
    profiles: [usb]
    build: { context: ., target: hardware }
    command: >-
      unit --master http://master:7420 --name usb-unit --sensor ${SENSOR:-kinect-v1} --display ${PROJECTOR:-0,0}
      --health-port 7421
    environment:
      <<: *unit-environment
      DISPLAY: ${DISPLAY:-:0}
    # A sensor gets a new number whenever it is plugged in, so the whole bus is shared, and the GPU.
    device_cgroup_rules: ["c 189:* rmw", "c 226:* rmw"]
    shm_size: 1gb
    volumes:
      - pairing:/data/pairing:ro
      - state:/data/state
      - /dev/bus/usb:/dev/bus/usb
      - /dev/dri:/dev/dri
      - /tmp/.X11-unix:/tmp/.X11-unix:ro

volumes:
  site:
  pairing:
  state:
