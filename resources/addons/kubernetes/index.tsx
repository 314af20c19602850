import './card.css'
import { useState } from 'react'
import { type AddonApi, type BodyProps, CodeBlock, OutputPane } from 'signalbox/visualizers'

/** A line of kubectl's report, such as `deployment.apps/web configured (dry run)`. */
const APPLIED = /^([a-z\d]+)[\w.-]*\/(\S+) (created|configured|unchanged|pruned|serverside-applied)( \(.*dry run\))?$/

/** A tool's arguments are whatever the model wrote, so each is checked before it is drawn. */
function argument(data: unknown, name: string): string | undefined {
  const value: unknown = Object(data)[name]
  return typeof value === 'string' && value !== '' ? value : undefined
}

function readReport(text: string) {
  const lines = text.split(/\r?\n/).filter((line) => line.trim() !== '')
  const resources = lines.flatMap((line) => {
    const [, kind, name, change, dryRun] = APPLIED.exec(line) ?? []
    return change ? [{ line, kind, name, change, dryRun }] : []
  })
  return { resources, rest: lines.filter((line) => !APPLIED.test(line)).join('\n') }
}

function Apply({ action, observation, state }: BodyProps<'MCPToolAction', 'MCPToolObservation'>) {
  const [showManifest, setShowManifest] = useState(false)
  const data = action?.action.data
  const manifest = argument(data, 'manifest')
  const namespace = argument(data, 'namespace')
  const texts = observation?.observation.content.map((part) => (part.type === 'text' ? part.text : '')) ?? []
  const { resources, rest } = readReport(texts.join('\n'))
  const changed = resources.filter(({ change }) => change !== 'unchanged').length

  return (
    <>
      <section className="kube">
        <header>
          <strong>kubectl apply</strong>
          {namespace && <code title="Namespace">{namespace}</code>}
          <span className="kube-summary">
            {state === 'running' && 'Applying…'}
            {state === 'failed' && 'Failed'}
            {state === 'done' && resources.length > 0 && `${changed} of ${resources.length} changed`}
          </span>
          {manifest && (
            <button type="button" aria-expanded={showManifest} onClick={() => setShowManifest(!showManifest)}>
              Manifest
            </button>
          )}
        </header>
        {resources.length > 0 && (
          <ul>
            {resources.map(({ line, kind, name, change, dryRun }) => (
              <li key={line}>
                <span className="kube-kind">{kind}</span>
                <code>{name}</code>
                <span className="kube-change" data-change={change}>
                  {change}
                  {dryRun}
                </span>
              </li>
            ))}
          </ul>
        )}
      </section>
      {rest && <OutputPane output={rest} />}
      {showManifest && manifest && <CodeBlock code={manifest} language="yaml" label="Manifest" />}
    </>
  )
}

export default function register(api: AddonApi) {
  api.registerToolVisualizer({
    id: 'kubectl-apply',
    actionKinds: ['MCPToolAction'],
    observationKinds: ['MCPToolObservation'],
    // Every other MCP tool keeps the built-in card.
    matches: ({ action, observation }) => (action ?? observation)?.tool_name === 'kubectl_apply',
    Body: Apply,
  })
}
