#!/usr/bin/env node
import { loadChunk } from './chunks.ts';

loadChunk('main.cjs');
