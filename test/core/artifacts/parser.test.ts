import * as fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { StreamingMessageParser } from '#core/artifacts/index.ts'

const OPEN = '<boltArtifact id="a" title="T">'
const artifact = (inside) => `${OPEN}${inside}</boltArtifact>`
const file = (content, path = 'a.js') => `<boltAction type="file" filePath="${path}">${content}</boltAction>`
const shell = (command) => `<boltAction type="shell">${command}</boltAction>`

function recording(options = { artifactElement: () => '§' }) {
  const events = []
  const names = ['ArtifactOpen', 'ArtifactClose', 'ActionOpen', 'ActionClose', 'ActionUnfinished', 'QuickActions']
  const callbacks = Object.fromEntries(names.map((name) => [`on${name}`, (...args) => events.push([name, ...args])]))
  callbacks.onActionStream = ({ delta, action }) => {
    if (events.at(-1)[0] !== 'ActionStream') events.push(['ActionStream', ''])
    events.at(-1)[1] += delta
    if (action.content !== events.at(-1)[1]) throw new Error('The deltas do not add up to the content.')
  }
  return { events, parser: new StreamingMessageParser({ callbacks, ...options }) }
}

function feed(pieces) {
  const { parser, events } = recording()
  return { text: pieces.map((piece) => parser.push('m', piece)).join('') + parser.end('m'), events }
}

/** Reads a message whole and by character, which must agree. */
function read(message) {
  const { text, events } = feed([message])
  expect(feed(message.split(''))).toEqual({ text, events })
  const of = (name) => events.filter(([kind]) => kind === name).map(([, data]) => data)
  const actions = of('ActionClose').map(({ action }) => action)
  const unfinished = of('ActionUnfinished').map(({ action }) => action.content)
  return { text, events, of, actions, unfinished, contents: actions.map(({ content }) => content) }
}

describe('as bolt’s parser', () => {
  test.each([
    ['Hello <b>world</b>', 'Hello <b>world</b>'],
    ['a <', 'a '],
    ['a <bol', 'a '],
    ['a <boltArtifact', 'a '],
    ['a <boltArtifact title="x', 'a '],
    ['a <p', 'a <p'],
    ['a <bolta', 'a <bolta'],
    ['a <boltArtifacts>x</boltArtifact>', 'a <boltArtifacts>x</boltArtifact>'],
    [shell('ls'), shell('ls')],
  ])('%j shows %j, and the rest at the end', (input, shown) => {
    const { parser, events } = recording()
    expect([...input].map((_, at) => parser.parse('m', input.slice(0, at + 1))).join('')).toBe(shown)
    expect(shown + parser.end('m')).toBe(input)
    expect(events).toEqual([])
  })

  test('gives its placeholder and payloads, with no call to end', () => {
    const { parser, events } = recording({})
    const element = '<div class="__boltArtifact__" data-message-id="m"></div>'
    const message = `Before ${artifact(`${shell(' npm i\n')} dropped ${file('x')}`)} After`
    expect(parser.parse('m', message)).toBe(`Before ${element} After`)
    const data = { messageId: 'm', id: 'a', artifactId: 'a', title: 'T', type: '' }
    const action = (actionId, action) => ({ messageId: 'm', artifactId: 'a', actionId, action })
    expect(events).toEqual([
      ['ArtifactOpen', data, { offset: 7, length: element.length }],
      ['ActionOpen', action('0', { type: 'shell', content: '' })],
      ['ActionClose', action('0', { type: 'shell', content: 'npm i' })],
      ['ActionOpen', action('1', { type: 'file', filePath: 'a.js', content: '' })],
      ['ActionStream', 'x'],
      ['ActionClose', action('1', { type: 'file', filePath: 'a.js', content: 'x\n' })],
      ['ArtifactClose', data],
    ])
  })

  test.each([shell('echo "it\'s"'), file('\nx\n  ')])('closes %j as soon as its tag is there', (action) => {
    const { parser, events } = recording()
    parser.push('m', OPEN + action)
    expect(events.at(-1)[0]).toBe('ActionClose')
  })

  test('keeps messages apart, repeats nothing after the end, and forgets on reset', () => {
    const { parser } = recording()
    expect([parser.parse('1', OPEN), parser.parse('2', 'two')]).toEqual(['§', 'two'])
    expect([parser.end('1'), parser.end('1'), parser.parse('1', OPEN), parser.end('none')]).toEqual(['', '', '', ''])
    parser.reset('1')
    expect([parser.parse('1', 'one'), parser.parse('2', 'two')]).toEqual(['one', ''])
    parser.reset()
    expect(parser.parse('2', 'two')).toBe('two')
  })

  test('a message id cannot break out of the placeholder', () => {
    expect(new StreamingMessageParser().push('"><b', OPEN)).toContain('data-message-id="&#34;&#62;&#60;b">')
  })
})

describe('tags', () => {
  test.each([
    ['<boltArtifact id="a" title="x > y">', 'x > y'],
    [`<boltArtifact id='a' title='"x"'>`, '"x"'],
    ['<boltArtifact\r\n\tID = "a"\n TITLE=x>', 'x'],
    [`<boltArtifact data-id="b" title="id='c' &amp;" id="a">`, "id='c' &amp;"],
  ])('%j is read', (tag, title) => {
    const { text, of } = read(`<${tag}</boltArtifact>.`)
    expect(text).toBe('<§.')
    expect(of('ArtifactOpen')).toEqual([{ messageId: 'm', id: 'a', artifactId: 'a', title, type: '' }])
  })

  test('an artifact has bolt.diy’s type, and the id that its actions name', () => {
    const { of } = read('<boltArtifact id="a" type="bundled"><boltAction type="shell">ls</boltAction></boltArtifact>')
    expect(of('ArtifactClose')).toMatchObject([{ type: 'bundled', artifactId: of('ActionClose')[0].artifactId }])
  })

  test('one that never ends is text, and the next still counts', () => {
    for (const broken of ['<boltArtifact id="a>\n', '<boltArtifact is a tag ', `<boltArtifact id="${'x'.repeat(9000)}`])
      expect(read(broken + artifact(shell('ls')))).toMatchObject({ text: `${broken}§`, contents: ['ls'] })
  })

  test('a self-closing one swallows nothing', () => {
    const message = `<boltArtifact id="e"/>,${artifact(`<boltAction type="build" />${shell('ls')}`)}`
    expect(read(message)).toMatchObject({ text: '§,§', actions: [{ type: 'build', content: '' }, { content: 'ls' }] })
  })

  test.each([
    ['<boltAction type="file">', 'no filePath'],
    ['<boltAction type="supabase">', '“supabase” is not a type'],
    ['<boltAction>', 'no type'],
    ['<boltAction type="file" filePath="a>\n', 'incomplete'],
  ])('%j is invalid, and says why', (tag, reason) => {
    expect(read(artifact(`${tag}x</boltAction><boltAction TYPE="Start">up</boltAction>`)).actions).toEqual([
      { type: 'invalid', reason: expect.stringContaining(reason), content: 'x' },
      { type: 'start', content: 'up' },
    ])
  })

  test('places tell real artifacts from a typed placeholder, and action ids count across them', () => {
    const { events, of } = read(`§${artifact(shell('a'))}§${artifact(shell('b'))}`)
    expect(events.filter(([name]) => name === 'ArtifactOpen').map(([, , place]) => place.offset)).toEqual([1, 3])
    expect(of('ActionClose').map(({ actionId }) => actionId)).toEqual(['0', '1'])
  })

  test('quick actions are reported and not shown, unless the block is no such thing', () => {
    const block =
      '<bolt-quick-actions><bolt-quick-action type="link" href="x">Go</bolt-quick-action></bolt-quick-actions>'
    const { text, of } = read(`a${block}b <bolt-quick-actions> c`)
    expect(text).toBe('ab <bolt-quick-actions> c')
    expect(of('QuickActions')[0].actions).toEqual([{ label: 'Go', attributes: { type: 'link', href: 'x' } }])
  })
})

describe('Markdown code', () => {
  const quoted = artifact(shell('quoted'))
  test.each([
    `\`\`\`xml\n${quoted}\n\`\`\`\n`,
    `\uFEFF~~~\r\n${quoted}\r\n~~~\r\n`,
    `\`\`\`\`\n\`\`\`\n${quoted}\n\`\`\`\n\`\`\`\`\n`,
    `\`\`\`\n\`\`\`js\n~~~\n    \`\`\`\n${quoted}\n\`\`\`\n`,
    `1. \`\`\`\n   ${quoted}\n   \`\`\`\n`,
    `> \`\`\`\n> ${quoted}\n> \`\`\`\n`,
    `Write \`${quoted}\` or \`\` \` ${quoted}\`\` `,
    '```code``` and a stray `\n',
  ])('%j runs nothing, and what follows does', (prose) => {
    expect(read(prose + artifact(shell('real')))).toMatchObject({ text: `${prose}§`, contents: ['real'] })
  })

  test('an action fenced inside an artifact is invalid', () => {
    const { actions } = read(artifact(`\n\`\`\`\n${shell('quoted')}\n\`\`\`\n${shell('real')}`))
    expect(actions.map(({ type }) => type)).toEqual(['invalid', 'shell'])
  })
})

describe('a file’s content', () => {
  test.each([
    ['\n    indented\n  ', '    indented\n'],
    [' \r\na\r\n\r\n', 'a\r\n\r\n'],
    ['\n\n\uFEFF&lt;p&gt; 😀  ', '\n\uFEFF&lt;p&gt; 😀  \n'],
    ['', '\n'],
    ['\n```js\n  a\n```\n', '  a\n'],
    ['\r\n  ~~~\r\na\r\n  ~~~\r\n', 'a\r\n'],
    ['```js\n/*\n```sh\nb\n```\n*/\n```', '/*\n```sh\nb\n```\n*/\n'],
    ['```\na\n```\n```\nb\n```', '```\na\n```\n```\nb\n```\n'],
    ['```\na\n', '```\na\n'],
  ])('%j is %j', (written, content) => {
    expect(read(artifact(file(written))).contents).toEqual([content])
  })

  test.each([
    '```sh\nls\n```\n',
    'const close = "</boltAction>"\nconst open = "<boltAction "\nconst end = "</boltArtifact>"\n',
    'End with </boltAction> and go on.\n',
    'End with </boltArtifact> and go on.\n',
    'Start with <boltAction type="shell"> or <boltArtifact id="x">.\n',
    '```\n</boltAction>\n```\n',
    `x = '${artifact(shell('a') + shell('b'))}'\n`,
    `Example:\n${artifact(`\n  ${file('\nx\n')}\n  ${shell('b')}\n`)}\nMore.\n`,
  ])('%j is kept whole', (content) => {
    const message = `${artifact(`\n${file(`\n${content}`, 'a.md')}\n${shell('ls')}\n`)}!`
    expect(read(message)).toMatchObject({ text: '§!', contents: [content, 'ls'], unfinished: [] })
  })

  test('a command may quote the closing tag too', () => {
    expect(read(artifact(shell('echo "a </boltAction> b"'))).contents).toEqual(['echo "a </boltAction> b"'])
  })
})

describe('an action with no closing tag', () => {
  const FILE = '<boltAction type="file" filePath="a">'
  test.each([
    [`${FILE}\na\n`, 'a\n', []],
    [`${FILE}a`, 'a', []],
    [`${FILE}\na\n${shell('ls')}\n`, 'a\n', ['ls']],
    [`<boltAction type="shell">a${shell('ls')}`, 'a', ['ls']],
  ])('%j is unfinished, and the message goes on', (inside, content, contents) => {
    expect(read(`${artifact(inside)} After <`)).toMatchObject({ text: '§ After <', unfinished: [content], contents })
  })

  test('text after an artifact that was never closed is shown', () => {
    const { text, contents, of } = read(`${OPEN}${shell('ls')}\nDone.`)
    expect([text, contents, of('ArtifactClose').length]).toEqual(['§\nDone.', ['ls'], 1])
  })

  test('wherever the stream is cut, a file is whole or not closed', () => {
    const content = `a = "</boltAction>"\nSay </boltAction> here\n${shell('x')}\nb\n`
    const message = OPEN + file(`\n${content}`)
    for (let cut = OPEN.length + '<boltAction '.length; cut < message.length; cut++) {
      const { contents, unfinished, text } = read(message.slice(0, cut))
      expect([text, contents, unfinished.length]).toEqual(['§', [], 1])
    }
    expect(read(message).contents).toEqual([content])
  })
})

test('every way of cutting a message gives the same text and events, and whatever opens ends once', async () => {
  const fragments = [
    ...[OPEN, OPEN, '</boltArtifact>', '</boltAction>', '</boltAction>', '<boltAction type="shell">'],
    ...['<boltAction type="file" filePath="a">', '<boltAction type="build"/>', '<boltAction ', '<boltArtifact', ' a="'],
    ...['<bolt-quick-actions>', '<bolt-quick-action>x</bolt-quick-action>', '</bolt-quick-actions>', '</bolt'],
    ...['\n', '\n', '\r\n', ' ', '```', '~~~', '`', '"', "'", '<', '>', '/', '.', 'word', '😀'],
  ]
  const messages = fc
    .array(fc.constantFrom(...fragments), { maxLength: 60, size: 'max' })
    .map((parts) => parts.join(''))
  const sizes = fc.array(fc.integer({ min: 1, max: 30 }), { minLength: 1 })
  await fc.assert(
    fc.property(messages, sizes, (message, steps) => {
      const pieces = []
      for (let at = 0; at < message.length; at += pieces.at(-1).length)
        pieces.push(message.slice(at, at + steps[pieces.length % steps.length]))
      const { text, events } = read(message)
      expect(feed(pieces)).toEqual({ text, events })
      const outline = events.map(([name]) => name).join(' ')
      const actions = outline.replace(/ActionOpen( ActionStream)? Action(Close|Unfinished)/g, '')
      expect(actions.replace(/ArtifactOpen +ArtifactClose|QuickActions/g, '').trim()).toBe('')
    }),
    { seed: 8, numRuns: process.env.SIGNALBOX_TEST_FULL ? 50_000 : 1000 },
  )
})
