FROM node:20-bookworm-slim AS build
WORKDIR /opt/roomlight
COPY . .
# Installing also builds.
RUN npm ci --no-audit --no-fund && npm prune --omit=dev --ignore-scripts

FROM node:20-bookworm-slim AS base
WORKDIR /opt/roomlight
COPY --from=build /opt/roomlight/package.json ./
COPY --from=build /opt/roomlight/node_modules node_modules
COPY --from=build /opt/roomlight/dist dist
COPY --from=build /opt/roomlight/experiences experiences
# The console's pictures and example layouts, and the game that "new" writes.
COPY --from=build /opt/roomlight/docs docs
RUN ln -s /opt/roomlight/dist/scripts/roomlight.js /usr/local/bin/roomlight \
  && install -d -o node -g node /data/site /data/pairing /data/state
ENV ROOMLIGHT_STATE=/data/state
ENTRYPOINT ["roomlight"]

# A unit with a USB sensor and a kiosk browser. It stays root, to reach the host's USB devices and X server.
FROM base AS hardware
RUN apt-get update \
  && apt-get install -y --no-install-recommends chromium fonts-liberation libfreenect0.5 x11-xserver-utils \
  && rm -rf /var/lib/apt/lists/*

# A master, or a simulated unit.
FROM base AS roomlight
USER node
EXPOSE 7420
CMD ["master", "--site", "/data/site", "--host", "0.0.0.0"]
