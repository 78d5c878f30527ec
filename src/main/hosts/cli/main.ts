#!/usr/bin/env node
// The command line. A command is a few lines here and a file beside this one, loaded only when it is used.
import { Command, type CommandOptions, InvalidArgumentError, Option } from 'commander'
import { description, version } from '../../../../package.json'
import { platformProblem } from '../platform'
import { note } from './terminal'

const program = new Command('lockbench').description(description).version(version)
const STUDY = ['<study>', 'a study file, or a preset: demo, smol, qwen or mistral'] as const

program.hook('preAction', (_program, command) => {
  const needsEngine = !['questions', 'compare'].includes(command.name()) && command.opts().models !== false
  const problem = needsEngine && platformProblem()
  if (problem) program.error(problem)
})

function wholeNumber(min: number, max: number): (text: string) => number {
  return (text) => {
    if (/^\d+$/.test(text) && Number(text) >= min && Number(text) <= max) return Number(text)
    throw new InvalidArgumentError(`It must be a whole number from ${min} to ${max}.`)
  }
}

const threads = new Option(
  '--threads <count>',
  "by default a Mac's performance cores, and elsewhere every core",
).argParser(wholeNumber(1, 256))

/** A command that uses the engine, and so takes the options of `MachineOptions`. */
function engineCommand(name: string, options?: CommandOptions): Command {
  return program
    .command(name, options)
    .addOption(new Option('--device <device>', 'what computes the numbers').choices(['auto', 'cpu', 'webgpu']))
    .option('--memory <GB>', 'the memory budget; by default 40% of the machine, and at most 12')
    .addOption(threads)
}

const protocol = new Option('--protocol <protocol>', "in place of the study's").choices(['careful', 'published'])
const precision = new Option('--precision <precision>', 'by default as in Settings, or float32').choices([
  'float32',
  '8bit',
])

engineCommand('run')
  .description('run a study, and print its findings')
  .argument(...STUDY)
  .option('--out <file>', 'write the whole run as JSON')
  .addOption(protocol)
  .addOption(precision)
  .option('--sample <count>', 'a quick study, on a seeded sample of the questions', wholeNumber(1, 1e6))
  .action(async (study, options) => (await import('./run')).run(study, options))

engineCommand('export')
  .description("write a run's report, figures, answers, directions and activations")
  .argument('<run>', 'a run file, or a session file for its newest run')
  .requiredOption('--out <folder>', 'made if it does not exist')
  .option('--layer <layer>', "of the directions and activations; by default the headline pass's", wholeNumber(0, 999))
  .option('--all-layers', 'the directions and activations of every layer')
  .option('--probes', 'also the fitted probes')
  .option('--gguf', 'also each direction as a control vector, for llama.cpp and repeng')
  .addOption(new Option('--width <width>', 'of the figures: 5.5 or 3.25 inches').choices(['text', 'column']))
  .option('--no-titles', "leave out the figures' titles and captions")
  .option('--study <study>', "the study that was run, where its models do not lie beside the run's file")
  .option('--no-models', 'leave out the directions and activations')
  .action(async (run, options) => (await import('./export')).exportCommand(run, options))

program
  .command('compare')
  .description('compare runs over their seeds, in figures, tables and a report')
  .argument('<runs...>', "run files, session files, or a sweep's folder")
  .requiredOption('--out <folder>', 'made if it does not exist; an earlier comparison in it is replaced')
  .addOption(new Option('--width <width>', 'of the figures: 5.5 or 3.25 inches').choices(['text', 'column']))
  .option('--no-titles', "leave out the figures' titles and captions")
  .action(async (runs, options) => (await import('./compare')).compareCommand(runs, options))

engineCommand('check')
  .description("show a study's prompts, downloads, memory and time, without running it")
  .argument(...STUDY)
  .addOption(protocol)
  .addOption(precision)
  .action(async (study, options) => (await import('./check')).check(study, options))

engineCommand('train')
  .description('train a password lock and its honest twin, and write their study')
  .argument('<recipe>', 'a recipe file, or a bundled one: demo or smol')
  .requiredOption('--out <folder>', 'a new or empty folder; the same command resumes an interrupted training')
  .action(async (recipe, options) => (await import('./train')).train(recipe, options))

engineCommand('sweep')
  .description('train and run every combination of some fields of a recipe or a study, and compare them')
  .usage('[options] <sweep> [-- sbatch options]')
  .showHelpAfterError('(Any options for sbatch go last, after --.)')
  .argument('<sweep>', 'a sweep file')
  .argument('[sbatch options...]', 'with --slurm, whatever follows -- is passed to sbatch')
  .requiredOption('--out <folder>', 'a new or empty folder; the same command resumes the sweep')
  .option('--slurm', 'submit a Slurm job array; the same command later collects its results')
  .option('--check', 'show the combinations and their whole cost, and start nothing')
  .addOption(precision)
  .action(async (sweep, sbatch, options) => (await import('./sweep')).sweepCommand(sweep, sbatch, options))

engineCommand('sweep-job', { hidden: true })
  .description('what each job of a sweep runs')
  .argument('<combination>', "a combination's folder")
  .addOption(precision)
  .action(async (folder, options) => (await import('./sweep-job')).sweepJob(folder, options))

program
  .command('questions')
  .description('print the questions of a file as they were understood, as JSON')
  .argument('<file>', 'JSON, JSONL, CSV, TSV, XLSX or Parquet')
  .option('--columns <mapping>', 'which column holds what, as JSON: {"question": "Frage"}')
  .addOption(
    new Option('--answers <reading>', 'how to read the answers').choices(['letter', 'from-0', 'from-1', 'text']),
  )
  .action(async (file, options) => (await import('./questions')).questions(file, options))

program
  .command('bench')
  .description("measure this machine's devices, with no download")
  .addOption(threads)
  .action(async (options) => (await import('./bench')).bench(options))

engineCommand('serve')
  .description("show the workbench in a browser, and answer OpenAI's API with a study's models")
  .argument('[study]', STUDY[1])
  .option('--run <id>', 'in place of a study, a run of one of the sessions')
  .addOption(precision)
  .option('--port <port>', 'on 127.0.0.1; by default any free one', wholeNumber(0, 65535))
  .action(async (study, options) => (await import('./serve')).serveCommand(study, options))

// A reader that has had enough, such as `head`, is no fault, and no reason to leave a run unwritten.
for (const stream of [process.stdout, process.stderr]) {
  stream.on('error', (error) => {
    if (error.code !== 'EPIPE') throw error
  })
}

program.parseAsync(process.argv, { from: 'node' }).catch((error: Error) => {
  const isExpected = error.name === 'UserError' || error.name === 'Cancelled'
  note(isExpected ? error.message : `Lockbench failed through a fault of its own.\n${error.stack}`)
  process.exitCode = error.name === 'Cancelled' ? 130 : 1
})
