// The entry point `stepfold/tracing`: OpenTelemetry spans for a run, its nodes and its requests. Whatever is exported
// here stays in every later release.
import { type Context, context, type Span, SpanStatusCode, trace, type Tracer } from '@opentelemetry/api'
import type { Answer, Request } from '../../machine/model/executor.js'
import type { Run } from '../../machine/model/run.js'
import * as C from '../../value/codec.js'
import { checkSettings } from '../handlers/settings.js'
import type { HostEvent, Observer } from '../observer.js'
import { maskError } from '../secrets.js'
import {
  answerAttributes,
  inputAttributes,
  outputAttributes,
  requestAttributes,
  getSpanKind,
  getSpanName,
} from './attributes.js'

export interface TracingOptions {
  /** Default: that of the global provider. */
  readonly tracer?: Tracer
  /** The workflow's name, for the run's span. */
  readonly name?: string
  /** Records prompts, answers, tools' arguments and results, and the messages of errors. Default: false. */
  readonly recordContent?: boolean
}

const Options = C.shape({}, { tracer: C.object, name: C.name, recordContent: C.flag })

/** The index of the item at each level of children, which an id has between its nodes (RUN-5). */
const parseItems = ({ id }: Request): number[] =>
  id
    .split('/')
    .filter((_, at) => at > 0 && at % 2 === 0)
    .map(Number)

/** Observes one call that drives a run. */
function traceCall({ tracer = trace.getTracer('stepfold'), name, recordContent }: TracingOptions, run: Run): Observer {
  const outer = context.active()
  const conversation = { 'gen_ai.conversation.id': run.threadId }
  const root = tracer.startSpan(name ? `invoke_workflow ${name}` : 'invoke_workflow', {
    attributes: {
      'gen_ai.operation.name': 'invoke_workflow',
      'gen_ai.workflow.name': name,
      'stepfold.run.id': run.runId,
      ...conversation,
    },
  })
  const under = (span: Span): Context => trace.setSpan(outer, span)
  const visits = new Map<string, { readonly node: string; readonly span: Span }>()
  const keyOf = (node: string, items: readonly number[]): string => `${items.join()} ${node}`

  /** The core tells when a node asks and when it is done, so a visit's span begins at whichever comes first. */
  function visit(node: string, items: readonly number[]): Span {
    const known = visits.get(keyOf(node, items))
    if (known) return known.span
    const cut = items.length > 0 ? node.lastIndexOf('/') : -1
    const parent = cut < 0 ? root : visit(node.slice(0, cut), items.slice(0, -1))
    const attributes = { 'stepfold.node': node, 'stepfold.item': items.at(-1) }
    const span = tracer.startSpan(`node ${node}`, { attributes }, under(parent))
    visits.set(keyOf(node, items), { node, span })
    return span
  }

  /** A message may quote a prompt or an answer. */
  function markFailed(span: Span, code: string | undefined, message: string): void {
    span.setAttribute('error.type', code ?? '_OTHER')
    span.setStatus({ code: SpanStatusCode.ERROR, ...(recordContent && { message }) })
  }

  function recordAnswer(span: Span, request: Request, answer: Answer | undefined): void {
    if (!answer) return markFailed(span, 'ABORTED', 'The request timed out, or the run was stopped.')
    if ('fail' in answer) return markFailed(span, answer.code ?? 'EFFECT_FAILED', answer.fail)
    span.updateName(getSpanName(request, answer))
    span.setAttributes(answerAttributes(request, answer.meta))
    if (recordContent) span.setAttributes(outputAttributes(request, answer.ok, answer.meta))
  }

  function onEvent(event: HostEvent): void {
    if (event.type === 'ask') visit(event.request.node, parseItems(event.request))
    if (event.type !== 'step') return
    for (const { node, label, caught } of event.visits) {
      if (node === null) continue
      const span = visit(node, event.items)
      span.setAttributes({ 'stepfold.step': event.step, 'stepfold.label': label })
      if (caught) span.setStatus({ code: SpanStatusCode.ERROR })
      span.end()
      visits.delete(keyOf(node, event.items))
    }
  }

  return {
    onEvent,
    async aroundCall(request, call) {
      const parent = under(visit(request.node, parseItems(request)))
      const attributes = {
        ...conversation,
        ...requestAttributes(request),
        ...(recordContent && inputAttributes(request)),
      }
      const span = tracer.startSpan(getSpanName(request), { kind: getSpanKind(request), attributes }, parent)
      recordAnswer(span, request, await context.with(under(span), call))
      span.end()
    },
    onEnd(end) {
      const failure = 'error' in end ? maskError(end.error, []) : end.run.fault
      const failedNode = 'run' in end ? end.run.fault?.node : undefined
      for (const { node, span } of [...visits.values()].reverse()) {
        if (failure && node === failedNode) markFailed(span, failure.code, failure.message)
        span.end()
      }
      if ('run' in end) root.setAttribute('stepfold.run.status', end.run.status)
      if (failure) markFailed(root, failure.code, failure.message)
      root.end()
    },
  }
}

/** An observer, for the option `observers`. Each call that drives a run has a span of its own, and replay makes none. */
export function tracing(options: TracingOptions = {}): Observer {
  checkSettings(Options, options, 'tracing')
  return { onStart: (run) => traceCall(options, run) }
}
