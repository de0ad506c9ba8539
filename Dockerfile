FROM node:24-slim AS build
WORKDIR /src
COPY package.json package-lock.json .npmrc ./
RUN npm ci --ignore-scripts
COPY . .
RUN npm run build

FROM node:24-slim
WORKDIR /opt/gatehouse
# The build bundles every dependency but the embedded database.
COPY --from=build /src/package.json ./
COPY --from=build /src/dist dist
COPY --from=build /src/node_modules/@electric-sql/pglite node_modules/@electric-sql/pglite
RUN ln -s /opt/gatehouse/dist/cli/gatehouse.js /usr/local/bin/gatehouse && install -d -o node -g node /data

USER node
WORKDIR /data
VOLUME /data
ENV HOST=0.0.0.0 GATEHOUSE_DATA_DIR=/data
EXPOSE 3000
HEALTHCHECK --start-period=60s CMD ["node", "-e", "fetch(`http://127.0.0.1:${process.env.PORT ?? 3000}/api/health`).then((answer) => process.exit(answer.ok ? 0 : 1))"]
ENTRYPOINT ["gatehouse"]
