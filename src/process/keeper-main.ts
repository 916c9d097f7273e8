import { type Launch, startCommand } from './start-command.ts';

// It exits as its command does. If that can't start, it says why and waits to be ended, so that the news comes first.
process.on('message', (launch: Launch) => {
  const report = ({ message }: Error): unknown => process.send?.(message);
  try {
    startCommand(launch, { stdio: 'inherit' })
      .on('error', report)
      .on('exit', (code) => process.exit(code ?? 1));
  } catch (error) {
    report(error as Error);
  }
});
