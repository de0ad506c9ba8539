import { type Histogram, ROOT_CONTEXT, SpanKind, SpanStatusCode, trace } from '@opentelemetry/api';
import { OTLPMetricExporter } from '@opentelemetry/exporter-metrics-otlp-http';
import { OTLPTraceExporter } from '@opentelemetry/exporter-trace-otlp-http';
import {
  detectResources,
  envDetector,
  resourceFromAttributes,
  serviceInstanceIdDetector,
} from '@opentelemetry/resources';
import { MeterProvider, PeriodicExportingMetricReader } from '@opentelemetry/sdk-metrics';
import { BatchSpanProcessor, NodeTracerProvider } from '@opentelemetry/sdk-trace-node';
import { version } from '@/package.json';
import { log } from '../log';
import { type Metric, telemetry } from './traced';

const series = (first: number, factor: number): number[] => Array.from({ length: 14 }, (_, n) => first * factor ** n);
const SECONDS = { unit: 's', advice: { explicitBucketBoundaries: series(0.01, 2) } };
const TOKENS = { unit: '{token}', advice: { explicitBucketBoundaries: series(1, 4) } };

/** Sends traces and metrics where the standard OTEL_ variables say. Returns the function that flushes and stops. */
export function exportTelemetry(): () => Promise<void> {
  const resource = resourceFromAttributes({ 'service.name': 'gatehouse', 'service.version': version }).merge(
    detectResources({ detectors: [serviceInstanceIdDetector, envDetector] }),
  );
  // Neither provider is made global: Next would then add spans of its own, with whole URLs and the tokens in them.
  const traces = new NodeTracerProvider({
    resource,
    spanProcessors: [new BatchSpanProcessor(new OTLPTraceExporter())],
  });
  const reader = new PeriodicExportingMetricReader({ exporter: new OTLPMetricExporter() });
  const metrics = new MeterProvider({ resource, readers: [reader] });
  const tracer = traces.getTracer('gatehouse');
  const meter = metrics.getMeter('gatehouse');
  const histograms: Record<Metric, Histogram> = {
    'gen_ai.client.operation.duration': meter.createHistogram('gen_ai.client.operation.duration', SECONDS),
    'gen_ai.client.token.usage': meter.createHistogram('gen_ai.client.token.usage', TOKENS),
    'mcp.client.operation.duration': meter.createHistogram('mcp.client.operation.duration', SECONDS),
  };

  telemetry.active = {
    startSpan: (name, kind, attributes, parent) =>
      tracer.startSpan(
        name,
        { kind: kind === 'client' ? SpanKind.CLIENT : SpanKind.INTERNAL, attributes },
        parent ? trace.setSpan(ROOT_CONTEXT, parent) : ROOT_CONTEXT,
      ),
    endSpan(span, attributes) {
      if (attributes['error.type']) span.setStatus({ code: SpanStatusCode.ERROR });
      span.setAttributes(attributes).end();
    },
    measure: (metric, value, attributes) => histograms[metric].record(value, attributes),
  };

  return async () => {
    await Promise.all([traces.shutdown(), metrics.shutdown()]).catch((err: unknown) =>
      log.warn({ err }, 'the last telemetry was not delivered'),
    );
  };
}
