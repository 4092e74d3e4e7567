import { render } from 'preact';
import { App } from '../console/shell/app.js';
import { followMaster } from '../console/state.js';

render(<App />, document.getElementById('console') as HTMLElement);
void followMaster();
