import '@xterm/xterm/css/xterm.css'
import './terminal.css'
import { useAtomValue } from 'jotai'
import { useEffect, useRef, useState } from 'react'
import type { TerminalState } from '#core/contract/terminal.ts'
import { appAtom } from '../../state/app.ts'
import { bridge } from '../../state/bridge.ts'
import { Button } from '../../ui/button.tsx'
import { attempt } from '../../ui/toast.tsx'
import { FindBar } from './find-bar.tsx'
import { createMirror, type Mirror, type MirrorState } from './mirror.ts'

export { loadFont } from './xterm.ts'

function Ended({ text, bad, action, onStart }: { text: string; bad?: boolean; action: string; onStart(): void }) {
  return (
    <div className={`terminal-ended callout row ${bad ? 'bad' : ''}`} role="alert">
      <span className="grow">{text}</span>
      <Button onClick={onStart}>{action}</Button>
    </div>
  )
}

function StateNote({ state, program, onStart }: { state: TerminalState; program: string; onStart(): void }) {
  switch (state.type) {
    case 'running':
      return null
    case 'starting':
      return <p className="terminal-starting muted">Starting the {program}…</p>
    case 'stopped':
      return <Ended text={`The ${program} is not running.`} action="Start it" onStart={onStart} />
    case 'exited': {
      const text = `The ${program} exited with code ${state.code}.`
      return <Ended text={text} bad={state.code !== 0} action="Start again" onStart={onStart} />
    }
    case 'failed':
      return <Ended text={state.message} bad action="Try again" onStart={onStart} />
  }
}

export interface TerminalProps {
  id: string
  /** What it runs, if that can be started again. */
  program?: 'shell' | 'run command' | 'server'
  /** The name of the agent that has the terminal in place of the shell. */
  guest?: string
  label?: string
  /** Off for a terminal that appears by itself. */
  takesFocus?: boolean
  onFocused?(): void
}

export function TerminalView(props: TerminalProps) {
  const { id, program = 'shell', guest, label = 'Terminal', takesFocus = true, onFocused } = props
  const container = useRef<HTMLDivElement>(null)
  const findField = useRef<HTMLInputElement>(null)
  const [mirror, setMirror] = useState<Mirror>()
  const [state, setState] = useState<MirrorState>({ type: 'starting' })
  const { screenReader } = useAtomValue(appAtom).settings
  const [finding, setFinding] = useState(false)

  useEffect(() => {
    if (!container.current) return
    const created = createMirror(container.current, id, {
      onState: setState,
      onFind() {
        setFinding(true)
        findField.current?.select()
      },
    })
    setMirror(created)
    return created.dispose
  }, [id])

  useEffect(() => {
    if (!mirror || !takesFocus) return
    mirror.focus()
    onFocused?.()
  }, [mirror, takesFocus])

  useEffect(() => mirror?.setScreenReader(screenReader), [mirror, screenReader])

  function start(): void {
    void attempt(bridge.restartTerminal({ terminal: id }))
    mirror?.focus()
  }

  function showHere(): void {
    void mirror?.attach()
    mirror?.focus()
  }

  return (
    <section
      className="terminal-view"
      aria-label={label}
      aria-description={`Control and backquote leaves it.${screenReader ? '' : ' To hear its output, turn on screen reader mode in Settings.'}`}
    >
      <div ref={container} className="terminal-screen" />
      {finding && mirror && <FindBar mirror={mirror} field={findField} onClose={() => setFinding(false)} />}
      {state.type === 'elsewhere' && (
        <Ended text="This terminal is shown elsewhere." action="Show it here" onStart={showHere} />
      )}
      {state.type !== 'elsewhere' && guest === undefined && (
        <StateNote state={state} program={program} onStart={start} />
      )}
      {state.type === 'starting' && guest !== undefined && <p className="terminal-starting muted">Starting {guest}…</p>}
    </section>
  )
}
