import { render } from 'preact';
import { asRefusal } from '../../goal/refusal.ts';
import { Dashboard, ReportPage } from './app.tsx';
import { report } from './data.ts';
import { unlock } from './http.ts';
import { Lock } from './lock.tsx';

const root = document.getElementById('app') as HTMLElement;

if (report) render(<ReportPage report={report} />, root);
else {
  // A new link that is pasted into an open tab changes only the fragment.
  addEventListener('hashchange', () => location.hash.startsWith('#ticket=') && location.reload());
  const open = (): void => render(<Dashboard />, root);
  unlock().then(
    (isOpen) => (isOpen ? open() : render(<Lock onOpen={open} />, root)),
    (error) => render(<Lock refusal={asRefusal(error)} onOpen={open} />, root),
  );
}
