import { createApp } from './src/app.js';

const port = Number(process.env.PORT ?? 3000);
createApp(process.env.DATA_DIR ?? 'data').listen(port, '127.0.0.1', () => console.log(`Listening on ${port}`));
