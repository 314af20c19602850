import type { ConsoleRecord, ExitReason } from '../log.ts'
import { describeRefusal, type Refusal } from '../sandbox/refusal.ts'
import { createArtifactSteps } from './artifact-steps.ts'
import type { Entry, EntryOf, Format } from './entry.ts'
import type { TurnItem } from './item.ts'
import { createLedger } from './ledger.ts'
import { createSteps } from './steps.ts'
import { createTexts, type NewSlot } from './texts.ts'

function describeCut(reason: Exclude<ExitReason, 'exited' | 'idle'>, hasNoTurns: boolean): string {
  if (reason === 'stopped') return 'It was ended by Stop.'
  const when = hasNoTurns ? 'while it ran' : 'during this turn'
  return `Signalbox ${reason === 'quit' ? 'was closed' : 'ended unexpectedly'} ${when}.`
}

function outcomeOf({ interrupted, isError }: EntryOf<'result'>): TurnItem['outcome'] {
  if (interrupted) return 'interrupted'
  return isError ? 'failed' : 'completed'
}

/** Folds the entries and console records of one run into items. The same input always gives the same items. */
export function createItems({ plain }: Pick<Format, 'plain'>) {
  const ledger = createLedger()
  const texts = createTexts(ledger)
  const steps = createSteps(ledger)
  const artifacts = createArtifactSteps(ledger, texts, steps)
  let turnStart: number | undefined
  /** A plain command has none, until an addon's parser ends one. */
  let hasNoTurns = plain === true
  /** The agent has finished, but its turn lasts until its artifacts have been carried out. */
  let heldResult: EntryOf<'result'> | undefined

  function slotMaker(ts: number, parentKey?: string, checkpoint?: string): NewSlot {
    return () => {
      const parent = parentKey === undefined ? undefined : steps.adopt(parentKey)
      return { id: ledger.nextId(), ts, ...(parent && { parent }), ...(checkpoint && { checkpoint }) }
    }
  }

  function endTurn(ts: number, ending: Pick<TurnItem, 'outcome' | 'text' | 'usage' | 'durationMs'>): void {
    texts.closeAll()
    steps.abandon(false)
    ledger.put({ id: ledger.nextId(), ts, kind: 'turn', files: steps.takeFiles(), ...ending })
    turnStart = undefined
  }

  function addResult(entry: EntryOf<'result'>, ts: number): void {
    const { inputTokens, outputTokens, cachedTokens, costUsd } = entry
    const outcome = outcomeOf(entry)
    endTurn(ts, {
      outcome,
      text: outcome === 'failed' ? entry.errors.join('\n') || entry.text : undefined,
      usage: { inputTokens, outputTokens, cachedTokens, costUsd },
      durationMs: entry.durationMs ?? (turnStart === undefined ? undefined : ts - turnStart),
    })
  }

  function releaseResult(stopped: boolean, ts: number): void {
    if (!heldResult || artifacts.unsettled()) return
    addResult({ ...heldResult, interrupted: heldResult.interrupted || stopped, durationMs: undefined }, ts)
    heldResult = undefined
  }

  function addEntry(entry: Entry, ts: number, checkpoint?: string): void {
    const newSlot = slotMaker(ts, entry.parentKey, checkpoint)
    const opensTurn = entry.kind === 'user' || entry.kind === 'assistant' || entry.kind === 'thinking'
    if (opensTurn && entry.parentKey === undefined) turnStart ??= ts
    switch (entry.kind) {
      case 'tool_call':
        steps.call(entry, newSlot)
        break
      case 'tool_progress':
        steps.progress(entry)
        break
      case 'tool_result':
        steps.result(entry, newSlot, ts)
        break
      case 'result':
        hasNoTurns = false
        if (artifacts.unsettled()) heldResult = entry
        else addResult(entry, ts)
        break
      case 'init':
        break
      default:
        texts.add(entry, newSlot)
    }
  }

  function addExit({ reason, failure }: ConsoleRecord & { type: 'exit' }, ts: number): void {
    texts.closeAll()
    steps.expireRequests(ts)
    steps.abandon(true)
    if (failure) endTurn(ts, { outcome: 'failed', text: failure })
    else if (reason === 'exited' && plain) addEntry({ kind: 'system', ts: '', text: 'Exited with code 0.' }, ts)
    else if (reason !== 'exited' && reason !== 'idle' && (hasNoTurns || turnStart !== undefined)) {
      endTurn(ts, { outcome: 'interrupted', text: describeCut(reason, hasNoTurns) })
    }
  }

  function addRefusal(refusal: Refusal, ts: number): void {
    if (steps.blame(refusal, ts)) return
    ledger.put({ id: ledger.nextId(), ts, kind: 'notice', level: 'warning', text: describeRefusal(refusal), refusal })
  }

  function addNotice({ level, text, checkpoint, nextAgent }: ConsoleRecord & { type: 'notice' }, ts: number): void {
    if (nextAgent === undefined) addEntry({ kind: 'system', ts: '', level, text }, ts, checkpoint)
    else ledger.put({ id: ledger.nextId(), ts, kind: 'notice', level, text, nextAgent })
  }

  function addRecord(record: ConsoleRecord, ts: number): void {
    switch (record.type) {
      case 'prompt':
        addEntry({ kind: 'user', ts: '', text: record.text, attachments: record.attachments }, ts, record.checkpoint)
        break
      case 'withdrawn':
        endTurn(ts, { outcome: 'interrupted', text: 'The agent never got this message.' })
        break
      case 'asked':
        steps.ask(record)
        break
      case 'decision':
        steps.decide(record.decision, ts)
        break
      case 'refused':
        addRefusal(record.refusal, ts)
        break
      case 'notice':
        addNotice(record, ts)
        break
      case 'exit':
        addExit(record, ts)
        break
      case 'artifact-settled':
        artifacts.add(record, ts)
        releaseResult(record.stopped, ts)
        break
      default:
        artifacts.add(record, ts)
    }
  }

  return { moveTo: ledger.moveTo, addEntry, addRecord, take: ledger.take, growing: texts.growing }
}
