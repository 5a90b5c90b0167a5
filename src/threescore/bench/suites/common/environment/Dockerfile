# This image also has python3 and git.
FROM node:20-bookworm
COPY app/ /app/
WORKDIR /app
