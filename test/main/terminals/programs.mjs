// Programs to run in a terminal. Usage: programs.mjs NAME [ARGUMENT]
import { createHash } from 'node:crypto'
import { writeFileSync } from 'node:fs'

const { stdin, stdout } = process
const [name, argument] = process.argv.slice(2)
const print = (text) => stdout.write(text)
const listen = (onText) => stdin.setRawMode(true).setEncoding('utf8').on('data', onText)

const programs = {
  /** A frame around the alternate screen, drawn only when its size changes. It shows its input, and `q` leaves. */
  frame() {
    function draw() {
      const [cols, rows] = stdout.getWindowSize()
      const line = (left, fill, right) => left + fill.repeat(cols - 2) + right
      const sides = line('│', ' ', '│').repeat(rows - 2)
      print(`\x1b[H\x1b[2J\x1b[36m${line('┌', '─', '┐')}${sides}${line('└', '─', '┘')}\x1b[m`)
      print(`\x1b[2;3H\x1b[1msize ${cols}x${rows}\x1b[m\x1b[3;3Hinput:`)
    }
    print('\x1b[?1049h\x1b[?25l\x1b[?1h\x1b[?1000h\x1b[?1006h')
    stdout.on('resize', draw)
    listen((text) => {
      if (text !== 'q') return print(text.replaceAll('\x1b', '^'))
      print('\x1b[?1000l\x1b[?1l\x1b[?25h\x1b[?1049l')
      process.exit()
    })
    draw()
  },

  /** Sends the queries, given as JSON, and keeps all its input in the file `input`. */
  record() {
    let input = ''
    listen((text) => {
      input += text
      writeFileSync('input', input)
    })
    writeFileSync('input', '')
    print(`${JSON.parse(argument ?? '""')}recording\r\n`)
  },

  /** Prints the hash of one bracketed paste. */
  paste() {
    let input = ''
    listen((text) => {
      input += text
      if (!input.slice(-text.length - 6).includes('\x1b[201~')) return
      print(`\x1b[?2004l${createHash('sha1').update(input.replace(/\r$/, '')).digest('hex')}\r\n`)
      process.exit()
    })
    print('\x1b[?2004hwaiting for a paste\r\n')
  },
}

programs[name]()
