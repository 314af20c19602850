import type { UserReply } from '#core/contract/contract.ts'
import { chooseFrom, describeGrant, type Offer } from '#core/policy/rules.ts'
import { summarise } from '#core/policy/summary.ts'
import type { Approval } from '#core/session/session.ts'
import type { FileChange, Question } from '#core/transcript/tools.ts'
import { askLine, plainLines } from '../terminal.ts'
import { askForm } from './form.ts'

export interface OpenQuestion {
  /** The workstream or the spec that it comes from. */
  about: string
  session: string
  approval: Approval
  /** It is for a set-up or `verify` command or a connection, so there is no agent to tell what to do instead. */
  bare: boolean
}

const marked = (sign: string, text?: string | null) => (text ? [text.trimEnd().replace(/^/gm, sign)] : [])

function describeChange({ path, change, moved_to, diff, old_text, new_text }: FileChange): string {
  const lines = diff ? [diff.trimEnd()] : [...marked('- ', old_text), ...marked('+ ', new_text)]
  return [`${change} ${path}${moved_to ? ` → ${moved_to}` : ''}`, ...lines].join('\n')
}

/** All of it, since the harm may be at its end. */
function describe(approval: Approval): string {
  const { subject } = approval
  switch (subject.kind) {
    case 'command':
      return subject.command
    case 'edit':
      return subject.changes.map(describeChange).join('\n')
    case 'read':
      return subject.paths.join('\n')
    case 'web':
      return subject.connection ? summarise(approval) : subject.target
    case 'plan':
      return subject.plan
    case 'tool':
      return JSON.stringify(subject.input, null, 2) ?? ''
    case 'question':
    case 'form':
    case 'bookkeeping':
      return summarise(approval)
  }
}

async function askEach(about: string, questions: Question[], signal: AbortSignal): Promise<UserReply | undefined> {
  const answers: Record<string, string> = {}
  for (const { question, options, multiSelect } of questions) {
    const listed = options.map(({ label, description, preview }, at) => {
      const line = `  ${at + 1}. ${label}${description ? `: ${description}` : ''}`
      return preview ? `${line}\n${plainLines(preview, '       ')}` : line
    })
    const how = `${multiSelect ? 'Numbers' : 'A number'}, or your own answer:`
    let typed: string | undefined = ''
    while (typed === '') typed = await askLine([`\n${about} asks: ${question}`, ...listed, how].join('\n'), signal)
    if (typed === undefined) return undefined
    const chosen = typed.split(/[\s,]+/).map((number) => options[Number(number) - 1]?.label)
    answers[question] = chosen.every(Boolean) ? chosen.join(', ') : typed
  }
  return { verdict: 'allow', answers }
}

/** Lets the user choose how wide each rule is. */
async function askHowWide(offer: Offer, signal: AbortSignal): Promise<UserReply | undefined> {
  const widen: number[] = []
  for (const choices of offer) {
    const listed = choices.map((grant, at) => `  ${at + 1}. ${describeGrant(grant)}`)
    let position = choices.length > 1 ? -1 : 0
    while (!choices[position]) {
      const typed = await askLine(['Always allow which?', ...listed, 'A number:'].join('\n'), signal)
      if (typed === undefined) return undefined
      position = Number(typed) - 1
    }
    widen.push(position)
  }
  return { verdict: 'allow', always: true, widen }
}

/** Gives nothing if no answer came. Only an explicit yes allows. */
export async function askUser(
  { about, approval, bare }: OpenQuestion,
  signal: AbortSignal,
): Promise<UserReply | undefined> {
  const { subject, tool, warning, offer } = approval
  if (subject.kind === 'question') return askEach(about, subject.questions, signal)
  if (subject.kind === 'form') return askForm(about, subject, signal)
  const rules = offer && chooseFrom(offer)?.map(describeGrant).join(', ')
  const canWiden = offer?.some((choices) => choices.length > 1)
  const always = `${offer ? '[a]lways in this repository, ' : ''}${canWiden ? '[w]iden the rule, ' : ''}`
  const lines = [
    `\n${about} asks (${tool}):`,
    plainLines(describe(approval), '    '),
    warning,
    rules && `"Always" would allow: ${rules}`,
    `Allow? [y]es, ${always}[n]o${bare ? '' : ', or say what to do instead'}:`,
  ]
  const typed = await askLine(lines.filter(Boolean).join('\n'), signal)
  if (typed === undefined) return undefined
  if (/^y(es)?$/i.test(typed)) return { verdict: 'allow' }
  if (offer && /^a(lways)?$/i.test(typed)) return { verdict: 'allow', always: true }
  if (offer && canWiden && /^w(iden)?$/i.test(typed)) return askHowWide(offer, signal)
  return { verdict: 'deny', instruction: bare || /^(no?)?$/i.test(typed) ? undefined : typed }
}
