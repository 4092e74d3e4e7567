// Loaded with --import, it prints what the process has used as that ends.
import { memoryOf } from './memory.js';

process.on('exit', () => console.log(JSON.stringify({ ...process.resourceUsage(), ...memoryOf(process.pid) })));
