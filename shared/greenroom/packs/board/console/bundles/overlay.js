import{count as _,html as s,number as I,poll as L,render as P,Store as U,stopwatch as k,until as E,useStore as W,useTick as q}from"../greenroom.js";import{count as l,html as j,now as C,stopwatch as u,until as v}from"../greenroom.js";var $={streamer:"Streamer",chat:"Chat"},S={streamer_won:"Streamer won",chat_won:"Chat won",skipped:"Skipped",voided:"Voided"},f=e=>e.name??`Round ${e.number}`,O=e=>e.winner?`${$[e.winner]} wins`:"A tie",D=/[\u202a-\u202e\u2066-\u2069\u200b\u2060\ufeff\u{e0000}]/gu,h=e=>e.replace(/(\p{M}{3})\p{M}+/gu,"$1").replace(D,""),M=e=>j`<bdi>${h(e)}</bdi>`,w=e=>e&&M(e),V=(...e)=>e.filter(Boolean).flatMap((t,n)=>n?[" · ",t]:[t]);function g({authorDisplayName:e,game:t,timeLimitSeconds:n,maxAttempts:o}){let r=[n&&`${u(n*1e3)} limit`,o&&l(o,"attempt")];return V(w(e),w(t),...r)}function T({startedAt:e,endsAt:t,pausedAt:n,timeUp:o,secondsPlayed:r}){if(!n&&v(e)>0)return{state:"Starts in",time:u(v(e)),running:!1};let i=n?Date.parse(n):C(),a=t?Date.parse(t)-i:i-Date.parse(e)+r*1e3;return o||t&&a<=0?{state:"Time is up",time:u(0),running:!1}:{state:n?"Paused":t?"Time left":"Elapsed",time:u(a),running:!n}}function x({attemptsUsed:e},{maxAttempts:t}){return t?e<=t?`${e} of ${l(t,"attempt")}`:`${l(e,"attempt")}, ${e-t} over the limit`:l(e,"attempt")}var y=e=>Math.max(1,...e.entries.map(t=>t.votes));var B=200,K=10,N="Type !challenge and your idea",z=new URLSearchParams(location.search).get("channel")??"",b=new U,c=e=>s`<span class="words" dir="auto">${h(e)}</span>`,d=(e,t)=>s`<p class="clock" role="timer"><small>${e}</small><b>${t}</b></p>`,p=(e,t,n,o)=>s`
  <section class="panel">
    <header><div><small>${e}</small><h2>${c(t)}</h2></div>${n}</header>
    ${o}
  </section>`;function F(e){let t=({position:o,challenge:r,votes:i})=>s`<li key=${o}>
    <i style="width: ${100*i/y(e)}%"></i>
    <b class="position">
      ${o}
    </b>${c(r.title)}<b class="votes">${I(i)}</b>
  </li>`,n=d("Closes in",k(E(e.endsAt)));return p(`${_(e.votesPerViewer,"vote")} each`,"Type !vote and a number",n,s`<ol>${e.entries.map(t)}</ol>`)}function G(e,t){let n=t.find(i=>i.id===e.challengeId),{state:o,time:r}=T(e);return p(g(n),n.title,d(o,r),s`
    ${n.objective!==n.title&&s`<p class="objective">${c(n.objective)}</p>`}
    <p class="attempts">${x(e,n)}</p>`)}function H({session:e,lineup:t,nextStartAt:n}){let o=m=>s`<li>
      ${c(m.title)}
      <b class=${m.status}>${S[m.status]??"Up next"}</b>
    </li>`,r=e.phase==="complete",[i,a]=e.submissionsOpen?["Submissions are open",N]:[c(e.sweepLabel??f(e)),r?O(e):"The lineup"],R=n&&d("Next in",k(E(n)));return p(i,a,R,s`<ol class=${t.length>K?"long":""}>${t.map(o)}</ol>`)}function J(e){let{session:t,activeRound:n,lineup:o}=e;return t.phase==="voting"?F(e.ballot):n?G(n,o):o.length?H(e):t.submissionsOpen&&p("Submissions are open",N)}function Q(){let{state:e}=W(b);if(q(B),!e)return null;let t=n=>s`<p class=${n}>
      <small>${$[n]}</small>
      <b>${I(e.session[`${n}Score`])}</b>
    </p>`;return s`<header class="scores">
    ${t("streamer")}
    <h1>${c(f(e.session))}</h1>
    ${t("chat")}
  </header>${J(e)}`}P(s`<${Q} />`,document.querySelector("main"));L(`api/public/state?channel=${encodeURIComponent(z)}`,{changed:e=>b.update({state:e}),answered:e=>e===404&&b.update({state:null})});
