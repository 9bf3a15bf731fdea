import{card as Bt,empty as Pt,html as V,moment as At,twoLines as Lt,usePager as Wt,useRemote as Mt}from"../greenroom.js";function K({workspace:t}){let e=Wt(),n=a=>t.read("list_banned_viewers",a),[o,s]=Mt(t,n,{cursor:e.cursor});if(s)return s;if(!o.viewers.length&&!e.cursor)return Pt("check","Nobody is banned","You can ban an author as you take their idea down.");let r=({authorId:a,displayName:c,bannedAt:l})=>V`<li key=${a}>
    ${Lt(c,`Banned ${At(l)}`)}
    <button class="small" aria-label="Unban ${c}"
      onClick=${()=>t.act("unban_viewer",{authorId:a})}>Unban</button>
  </li>`;return V`<div class="stack narrow">
    ${Bt({title:"Banned viewers",about:"They can't suggest ideas or vote."},[V`<ul class="rows">${o.viewers.map(r)}</ul>`,e.view(o.nextCursor)])}
  </div>`}var J={matches:t=>t.agent_type.startsWith("board_"),async editor({workspace:t,proposal:e,schema:n,initial:o}){let{revision:s,revisions:r,...i}=n.properties;if(!i.challengeId&&!i.challengeIds)return{schema:{...n,properties:i},initial:o};let{challenges:a}=await t.read("get_board"),c=[e.arguments.challengeId??e.arguments.challengeIds].flat(),l=Object.fromEntries([...c.filter(Boolean).map(m=>[m,"As proposed"]),...a.map(({id:m,title:h})=>[m,h])]),u={enum:Object.keys(l),names:l};return i.challengeId?i.challengeId={title:"Challenge",...u}:i.challengeIds={title:"Challenges",type:"array",items:u},{schema:{...n,properties:i},initial:o}}};import{card as Ct,copy as un,html as q,loading as dn,number as mn,useTick as pn,Waiting as hn}from"../greenroom.js";import{card as ce,empty as ue,html as S,number as de,searchBox as me,select as pe,usePager as he,useRef as $e,useRemote as fe,useState as be}from"../greenroom.js";import{html as I,iconButton as se,openAction as re,openToolForm as ae}from"../greenroom.js";import{badge as Ht,confirmAction as st,iconButton as rt,openAction as zt,openToolForm as Yt,twoLines as Qt}from"../greenroom.js";import{count as j,html as qt,now as Ut,stopwatch as D,until as Z}from"../greenroom.js";var O={streamer:"Streamer",chat:"Chat"},_={streamer_won:"Streamer won",chat_won:"Chat won",skipped:"Skipped",voided:"Voided"},x=t=>t.name??`Round ${t.number}`,N=t=>t.winner?`${O[t.winner]} wins`:"A tie",Vt=/[\u202a-\u202e\u2066-\u2069\u200b\u2060\ufeff\u{e0000}]/gu,Ft=t=>t.replace(/(\p{M}{3})\p{M}+/gu,"$1").replace(Vt,""),$=t=>qt`<bdi>${Ft(t)}</bdi>`,F=t=>t&&$(t),tt=(...t)=>t.filter(Boolean).flatMap((e,n)=>n?[" · ",e]:[e]);function B(t,...e){let n=t.objective!==t.title&&F(t.objective);return tt(n,H(t),...e)}function H({authorDisplayName:t,game:e,timeLimitSeconds:n,maxAttempts:o}){let s=[n&&`${D(n*1e3)} limit`,o&&j(o,"attempt")];return tt(F(t),F(e),...s)}function et({startedAt:t,endsAt:e,pausedAt:n,timeUp:o,secondsPlayed:s}){if(!n&&Z(t)>0)return{state:"Starts in",time:D(Z(t)),running:!1};let r=n?Date.parse(n):Ut(),i=e?Date.parse(e)-r:r-Date.parse(t)+s*1e3;return o||e&&i<=0?{state:"Time is up",time:D(0),running:!1}:{state:n?"Paused":e?"Time left":"Elapsed",time:D(i),running:!n}}function nt({attemptsUsed:t},{maxAttempts:e}){return e?t<=e?`${t} of ${j(e,"attempt")}`:`${j(t,"attempt")}, ${t-e} over the limit`:j(t,"attempt")}var ot=t=>Math.max(1,...t.entries.map(e=>e.votes));var C=(t,{id:e,revision:n},o,s)=>t.act(o,{challengeId:e,revision:n,...s}),z=()=>document.querySelector(".scoreboard")?.scrollIntoView(!1),P=(t,...e)=>Qt($(t.title),B(t,...e)),A=(t,e)=>Yt(t,"set_round_name",{title:"Name this round",fields:["name"],fixed:{roundNumber:e.number},editing:{name:x(e)}});function L(t,{id:e},{phase:n}){return st(t,"start_challenge",{challengeId:e},{...n==="collecting"?{title:"Start without a vote?",intro:"This closes submissions.",action:"Start now"}:{title:"Start this challenge?",action:"Start"},done:z})}function Xt(t,{id:e}){return st(t,"set_challenge_status",{challengeId:e,status:"rejected"},{title:"Reject this challenge?",intro:"It leaves the screen and the contest.",action:"Reject",danger:!0})}function Gt(t,{id:e,authorId:n,authorDisplayName:o}){let s={type:"boolean",title:`Also ban ${o}, and take down their ideas`};return zt(t,{title:"Take this challenge down?",intro:"Its words are erased from the overlay and past rounds. This can't be undone.",action:"Take down",danger:!0,schema:n&&{properties:{ban:s}},call:r=>r.values().ban?["ban_viewer",{authorId:n,challengeId:e}]:["take_down_challenge",{challengeId:e}]})}var W=(t,e)=>rt("close",`Reject ${e.title}`,()=>Xt(t,e)),v=(t,e)=>!e.takenDown&&rt("alert",`Take down ${e.title}`,()=>Gt(t,e)),Kt={streamer_won:"streamer",chat_won:"chat"},w=(t,e)=>Ht(t,e,Kt[t]);import{html as R,only as Jt,openAction as Zt,useState as te}from"../greenroom.js";var ee=60,at=(t,e,n)=>t.act("set_shortlisted",{challengeIds:e,shortlisted:n}),ne=({shortlistIds:t,challenges:e})=>t.map(n=>e.find(o=>o.id===n));function it({workspace:t,board:e,idea:n}){let[o,s]=te(null);async function r({target:i}){s(i.checked),await at(t,[n.id],i.checked).finally(()=>s(null))}return R`<input type="checkbox" aria-label="Shortlist ${n.title}" onInput=${r}
    checked=${o??e.shortlistIds.includes(n.id)} />`}function lt(t,e){let{shortlistIds:n}=e,o=R`<button class="quiet" onClick=${()=>at(t,n,!1)}>Clear</button>`,s=r=>R`<li key=${r.id}>${$(r.title)}</li>`;return R`<footer class="shortlist">
    ${n.length>0&&R`<ol aria-label="Shortlist">${ne(e).map(s)}</ol>`}
    <span class="muted">
      ${n.length<2?"Tick two or more for a vote.":`${n.length} on the shortlist.`}
    </span>
    ${n.length>0&&o}
    <button class="primary" disabled=${n.length<2} onClick=${()=>oe(t)}>
      Put to a vote
    </button>
  </footer>`}async function oe(t){let{input:e}=await t.get("forms/open_vote"),{channel:n,shortlistIds:o}=t.live.board,s=({session:r,shortlistIds:i})=>r.phase==="collecting"?i:o;await Zt(t,{title:"Put these challenges to a vote",intro:"This closes submissions.",action:"Open vote",schema:Jt(e,["durationSeconds","winnersCount"]),initial:{durationSeconds:ee,winnersCount:Math.min(n.winnersCount,o.length-1)},call:r=>["open_vote",{...r.values(),challengeIds:s(t.live.board)}],done:z})}var k={pending_review:"To review",approved:"Approved",queued:"Queued"},M={inbox:"Inbox",rejected:"Rejected"},Y={inbox:"To Inbox",rejected:"Reject"},ie={pending_review:{approved:"Approve",queued:"Queue",...Y},approved:{pending_review:"Unapprove",queued:"Queue",...Y},queued:{approved:"Unqueue",...Y},inbox:{pending_review:"Use in this round",rejected:"Reject"},rejected:{inbox:"To Inbox"}};function ct(t,e,n){let{id:o,title:s,status:r}=n,i=e.session.phase==="collecting",a=i&&r in k,c=Object.entries(ie[r]??{}).filter(([m])=>!n.takenDown&&(i||m in M)),l=([m,h])=>I`
    <button key=${m} class="small" aria-label="${h}: ${s}"
      onClick=${()=>C(t,n,"set_challenge_status",{status:m})}>${h}</button>`,u=I`<button class="small" aria-label="Start now: ${s}"
    onClick=${()=>L(t,n,e.session)}>Start now</button>`;return I`<li key=${o} data-id=${o} class=${a?"candidate":""}>
    ${a&&I`<${it} workspace=${t} board=${e} idea=${n} />`}
    ${P(n,...n.warnings)}
    <div class="row moves">
      ${r!=="pending_review"&&w(r)}
      ${a&&r!=="pending_review"&&u}
      ${c.map(l)}
    </div>
    ${a&&se("pencil",`Edit ${s}`,()=>le(t,n))}
    ${v(t,n)}
  </li>`}var ut=t=>ae(t,"create_challenge",{title:"Add an idea",intro:"Write it as a viewer would. Time limits and attempts are read from the text.",action:"Add idea",fields:["text","authorDisplayName","game"]});async function le(t,e){let{input:n}=await t.get("forms/update_challenge"),{rawText:o,...s}=n.properties.updates.properties,r=i=>["update_challenge",{challengeId:e.id,updates:i}];await re(t,{title:"Edit challenge",intro:I`As submitted: ${$(e.rawText)}`,action:"Save",wide:!0,schema:{properties:s},initial:e,unchanged:r(Object.fromEntries(Object.keys(s).map(i=>[i,e[i]]))),call:i=>r(i.changes())})}var ge=25,ve=5e3,we="Viewers suggest them with !challenge. You can also add one, or look in the Inbox.",Se=(t,e)=>Date.parse(t.createdAt)-Date.parse(e.createdAt)||t.id.localeCompare(e.id);function ye(t,e){let n=Object.keys(k).reduce((i,a)=>i+t[a],0),o={...t,candidates:n},s=e?{candidates:"Candidates",...k,...M}:M,r=([i,a])=>[i,i==="rejected"?a:`${a} (${de(o[i])})`];return{sizes:o,shelves:Object.fromEntries(Object.entries(s).map(r))}}function xe(t,{phase:e,submissionsOpen:n,revision:o}){return{title:"Ideas",about:n?"Submissions are open.":"Submissions are closed. New ideas go to the Inbox.",actions:S`
      ${e==="collecting"&&S`<button onClick=${()=>t.act("set_submissions",{open:!n,revision:o})}>${n?"Close submissions":"Open submissions"}</button>`}
      <button onClick=${()=>ut(t)}>Add an idea</button>`}}function dt(t,e,n,o){return n.length?S`<ul class="rows">${n.map(s=>ct(t,e,s))}</ul>`:ue("inbox","No ideas here",o?"Try fewer words, or another list.":we)}function _e({workspace:t,board:e,total:n}){let o=$e({until:0,ideas:[],touched:new Set}).current,s=e.challenges.filter(l=>l.status in k).sort(Se),r=s.length<n,i=l=>e.challenges.find(u=>u.id===l.id)??(!o.touched.has(l.id)&&l),a=r&&Date.now()<o.until;o.ideas=a?o.ideas.map(i).filter(l=>l.status in k):s;function c({type:l,target:u}){o.until=Date.now()+ve,l==="click"&&o.touched.add(u.closest("li")?.dataset.id)}return S`<div onPointerMove=${c} onPointerDown=${c} onClickCapture=${c}>
    ${dt(t,e,o.ideas)}
    ${r&&S`<p class="pager muted">The list “To review” has the other candidates.</p>`}
  </div>`}function Ce({workspace:t,board:e,shelf:n,search:o,pager:s}){let i={status:n==="candidates"?null:n,search:o,limit:ge,cursor:s.cursor},a=()=>t.read("list_challenges",i),[c,l]=fe(t,a,i);return l||[dt(t,e,c.challenges,o),s.view(c.nextCursor)]}function mt({workspace:t,board:e}){let{session:n,counts:o}=e,s=he(),[r,i]=be({shelf:"candidates",search:""}),a=n.phase==="collecting",c=d=>p=>{i({...r,[d]:p}),s.reset()},{sizes:l,shelves:u}=ye(o,a),m=r.shelf in u?r.shelf:"inbox",h=m==="candidates"&&!r.search?S`<${_e} workspace=${t} board=${e} total=${l.candidates} />`:S`<${Ce} workspace=${t} shelf=${m} search=${r.search}
          pager=${s} board=${e} />`;return ce(xe(t,n),S`
      <div class="row filters">
        ${pe("List",m,u,c("shelf"))}
        ${me("Search ideas",r.search,c("search"))}
      </div>
      ${h}
      ${a&&lt(t,e)}`)}import{confirmAction as ke,html as E,iconButton as Te,label as pt,number as Oe}from"../greenroom.js";var Re=["collecting","voting","ready","live","complete"];function ht(t,{session:e,nextActions:n,lineupIds:o}){let s=p=>n.includes(p),r=(p,g)=>()=>ke(t,p,{},g),i=()=>A(t,e),a=r("generate_round_name",{title:"Use this name?",action:"Use it"}),c=r("complete_round",{title:"Complete this round?",intro:"Its results become final, and any bonus is added.",action:"Complete the round"}),l=()=>t.act("start_next_round",{revision:e.revision}),u=r("cancel_round",{title:"Cancel this round?",intro:"Its vote, scores and awards are dropped.",action:"Cancel the round",danger:!0}),m=(p,g,f)=>s(p)&&E`<button class=${g} onClick=${f}>${pt(p)}</button>`,h=p=>E`<li aria-current=${p===e.phase&&"step"}>${pt(p)}</li>`,d=([p,g])=>E`<p class="score ${p}">
    <span>${g}</span>
    <b>${Oe(e[`${p}Score`])}</b>
  </p>`;return E`<section class="scoreboard" aria-label="Round">
    <div>
      <div class="row">
        <h2 dir="auto">${x(e)}</h2>${Te("pencil","Rename the round",i)}
        ${o.length>0&&E`<button class="small quiet" onClick=${a}>Suggest a name</button>`}
      </div>
      <ol class="phases">${Re.map(h)}</ol>
    </div>
    ${Object.entries(O).map(d)}
    <div class="row">
      ${m("complete_round","primary",c)}
      ${m("start_next_round","primary",l)}
      ${m("cancel_round","danger",u)}
    </div>
  </section>`}import{badge as Fe,bar as He,card as ze,count as ft,empty as Ye,html as b,stopwatch as Qe,toast as Xe,until as Ge,useRef as Ke}from"../greenroom.js";import{card as Ie,confirmAction as Ee,empty as je,html as y,iconButton as De,openAction as Ne,openToolForm as Be,stopwatch as Pe,until as Ae,useRef as Le}from"../greenroom.js";var We=30;function $t({workspace:t,board:e}){let n=Le([]);n.current=[...new Set([...n.current,...e.lineupIds])].filter(a=>e.lineupIds.includes(a));let o=a=>e.challenges.find(c=>c.id===a),s=e.lineupIds.map(o).find(a=>a.status==="queued"),r=a=>y`<li key=${a.id}>
    ${P(a,e.nextStartAt&&a===s&&"Starts next")}
    <div class="row">${qe(t,e,a)}${v(t,a)}</div>
  </li>`,i=n.current.length?y`<ol class="rows">${n.current.map(o).map(r)}</ol>`:je("inbox","Every winner was rejected","Reopen the vote, or cancel the round.");return Ie(Me(t,e),i)}function Me(t,{session:e,nextActions:n,nextStartAt:o}){let s=()=>Be(t,"reopen_vote",{title:"Reopen the vote",intro:"The votes cast so far are kept.",action:"Reopen",fields:["durationSeconds"],initial:{durationSeconds:We}}),r=()=>t.act("hold_auto_next",{held:!!o,revision:e.revision}),i=n.includes("hold_auto_next"),a=o?`The next challenge starts by itself in ${Pe(Ae(o))}.`:"Nothing starts until you say so.";return{title:"Lineup",about:i&&a,actions:y`
      ${i&&y`<button class="small" onClick=${r}>${o?"Hold":"Start the countdown"}</button>`}
      ${n.includes("reopen_vote")&&y`<button class="small" onClick=${s}>Reopen vote</button>`}`}}function qe(t,{session:e,nextActions:n},o){let{title:s,status:r}=o;if(e.phase==="complete"||r==="active")return w(r,_[r]);if(r in _){let l=y`<button class="small" aria-label="Undo: ${s}"
      onClick=${()=>Ue(t,o)}>Undo</button>`;return y`
      ${w(r,_[r])}
      ${!o.takenDown&&l}
      ${De("pencil",`Change the result of ${s}`,()=>Ve(t,o))}`}let i=n.includes("start_challenge");return y`
    <button class=${i?"small primary":"small"} disabled=${!i} aria-label="Start: ${s}"
      onClick=${()=>L(t,o,e)}>Start</button>
    <button class="small" aria-label="Skip: ${s}"
      onClick=${()=>C(t,o,"resolve_challenge",{result:"skipped"})}>Skip</button>
    ${W(t,o)}`}function Ue(t,{id:e}){return Ee(t,"undo_challenge",{challengeId:e},{title:"Undo this result?",action:"Undo"})}function Ve(t,e){let n={enum:Object.keys(_),names:_},o=s=>["correct_result",{challengeId:e.id,result:s}];return Ne(t,{title:"Change this result",intro:$(e.title),action:"Save",schema:{properties:{result:n},required:["result"]},initial:{result:e.status},unchanged:o(e.status),call:s=>o(s.values().result)})}var Q=30;function bt(t,e){let{session:n,activeRound:o,lineupIds:s}=e,r=n.sweepLabel?`${n.sweepLabel}! `:"",i={workspace:t,board:e};return[n.phase==="voting"&&Je(t,e),n.phase==="complete"&&b`<div class="card">
        ${Ye("check",N(n),`${r}The scores are banked.`)}
      </div>`,o&&b`<${Ze} key=${o.id} ...${i} />`,(s.length>0||n.phase==="ready")&&b`<${$t} key=${n.id} ...${i} />`]}function gt(t,{revision:e}){return b`<button aria-label="Add ${Q} seconds" onClick=${()=>t.act("extend_clock",{seconds:Q,revision:e})}>+${Q} s</button>`}function Je(t,{ballot:e,session:n}){let o=e.entries.reduce((c,l)=>c+l.votes,0),s=`${ft(o,"vote")} · ${ft(e.winnersCount,"winner")}`,r=()=>t.act("close_vote",{ballotId:e.id,revision:n.revision}),i=b`
    <b class="countdown" role="timer">${Qe(Ge(e.endsAt))}</b>
    ${gt(t,n)}
    <button class="primary" onClick=${r}>Close vote</button>`,a=({position:c,challenge:l,votes:u})=>b`<li key=${l.id}>
    <span class="position">${c}</span>
    <div class="lines">
      <b>${$(l.title)}</b>
      <small>${B(l)}</small>
      ${He(u/ot(e))}
    </div>
    <b class="votes">${u}<span class="unseen"> votes</span></b>
    ${W(t,l)}
    ${v(t,l)}
  </li>`;return ze({title:"Chat is voting",about:s,actions:i},b`<ol class="rows ballot">${e.entries.map(a)}</ol>`)}function Ze({workspace:t,board:{activeRound:e,challenges:n,session:o}}){let s=n.find(d=>d.id===e.challengeId),r=(d,p)=>C(t,s,d,p),i=d=>()=>r("resolve_challenge",{result:d}),a=et(e),c=!!e.pausedAt,l=(d,p)=>p.length>0&&b`<p class="row"><small>${d}</small>${p.map(g=>Fe(null,g))}</p>`,u=s.constraints.map(d=>d.label),m=Ke(Promise.resolve()),h=d=>()=>{m.current=m.current.then(()=>r("adjust_attempts",{delta:d})).catch(p=>Xe(p.message,"bad"))};return b`<section class="card running" aria-label="Now playing">
    <header>
      <div><small>Now playing · ${H(s)}</small><h2>${$(s.title)}</h2>
        ${s.objective!==s.title&&b`<p class="muted">${$(s.objective)}</p>`}
        ${l("Rules",u)}
        ${l("Fails if",s.failureConditions)}
      </div>
      <p class="clock" role="timer"><small>${a.state}</small><b>${a.time}</b></p>
    </header>
    <footer>
      <button class="pause" disabled=${!c&&!a.running}
        onClick=${()=>r("set_challenge_paused",{paused:!c})}>
        ${c?"Resume":"Pause"}
      </button>
      ${e.endsAt&&gt(t,o)}
      <button aria-label="One attempt fewer" disabled=${!e.attemptsUsed}
        onClick=${h(-1)}>−</button>
      <button aria-label="One more attempt" onClick=${h(1)}>+</button>
      <span class="attempts">${nt(e,s)}</span>
      ${v(t,s)}
    </footer>
    <footer class="results">
      <button class="streamer" onClick=${i("streamer_won")}>Streamer won</button>
      <button class="chat" onClick=${i("chat_won")}>Chat won</button>
      <button onClick=${i("skipped")}>Skip</button>
      <button onClick=${i("voided")}>Void</button>
    </footer>
  </section>`}import{html as tn,toast as en,useEffect as nn,useRef as vt}from"../greenroom.js";var on=500,wt="button, input[type=checkbox]",St=t=>t.ariaLabel??t.textContent;function sn(t){let e=t.getBoundingClientRect();return[...t.querySelectorAll(wt)].map(n=>{let{x:o,y:s,width:r,height:i}=n.getBoundingClientRect();return{control:n,name:St(n),x:o-e.x,y:s-e.y,width:r,height:i}})}var rn=({x:t,y:e,width:n,height:o},[s,r])=>s>=t&&s<=t+n&&r>=e&&r<=e+o;function yt({children:t}){let[e,n]=[vt(),vt([])],o=()=>n.current.filter(({at:r})=>Date.now()-r<on);nn(()=>{n.current=[...o(),{at:Date.now(),places:sn(e.current)}]});function s(r){let i=r.target.closest(wt);if(!i||r.detail===0)return;let a=e.current.getBoundingClientRect(),c=[r.clientX-a.x,r.clientY-a.y],l=u=>rn(u,c)&&(u.control!==i||u.name!==St(i));o().some(({places:u})=>u.some(l))&&(r.preventDefault(),r.stopPropagation(),en("The page changed just as you clicked, so nothing was done.","bad"))}return tn`<div class="stack" ref=${e} onClickCapture=${s}>${t}</div>`}import{card as an,html as ln,useState as xt}from"../greenroom.js";var cn={accepted:"Accepted.",duplicate:"That was already counted.",ignored:"That is not a command. Try !challenge TEXT or !vote N."};function _t({workspace:t}){let[e,n]=xt({name:"Test viewer",text:""}),[o,s]=xt(null),r=a=>c=>{n({...e,[a]:c.target.value}),s(null)};async function i(){let a=await t.send("POST","chat",e);s(a),a.outcome==="accepted"&&n(c=>c.text===e.text?{...c,text:""}:c)}return an({title:"Try it as a viewer",about:"It counts, as real chat does."},ln`
    <form class="stack trial" onSubmit=${i}>
      <input aria-label="Viewer's name" required value=${e.name} onInput=${r("name")} />
      <div class="row">
        <input aria-label="Chat message" placeholder="!challenge … or !vote 1" required
          value=${e.text} onInput=${r("text")} />
        <button>Send</button>
      </div>
      <small role="status">${o&&(cn[o.outcome]??o.reason)}</small>
    </form>`)}var $n=5,fn=250;function kt({workspace:t}){pn(fn);let{board:e}=t.live;if(!e)return dn();let n=new URL(`overlay?channel=${t.id}`,location.href).href,o=Ct({title:"Overlay",about:"A 1920×1080 browser source for OBS.",actions:q`
      <button class="small" onClick=${()=>un(n)}>Copy address</button>
      <a class="button small" href=${n} target="_blank">Open</a>`}),s=(i,a)=>q`<li>
        <span class="position">${a+1}</span>
        <span class="lines">${i.displayName}</span>
        <b>${mn(i.points)}</b>
      </li>`,r=e.leaderboard.slice(0,$n);return q`<${yt}>
      ${ht(t,e)}
      <div class="room">
        <div class="stack">
          ${bt(t,e)}
          <${mt} workspace=${t} board=${e} />
        </div>
        <div class="stack">
          <${hn} workspace=${t} pack="board" />
          <${_t} workspace=${t} />
          ${r.length>0&&Ct({title:"Top authors"},q`<ol class="rows">${r.map(s)}</ol>`)}
          ${o}
        </div>
      </div>
    <//>`}import{badge as bn,card as Tt,empty as gn,html as T,iconButton as vn,moment as wn,number as X,stat as Ot,table as Sn,twoLines as yn,usePager as xn,useRemote as _n}from"../greenroom.js";function Rt({workspace:t}){let e=xn(),n=a=>Promise.all([t.read("get_board"),t.read("list_rounds",a)]),[o,s]=_n(t,n,{limit:10,cursor:e.cursor});function r(a){let c=`Streamer ${X(a.streamerScore)}, chat ${X(a.chatScore)}`,l=`${wn(a.completedAt)} · ${c}`,u=[a.sweepLabel&&bn(null,a.sweepLabel),w(`${a.winner}_won`,N(a)),vn("pencil",`Rename ${x(a)}`,()=>A(t,a))],m=h=>T`<li key=${h.id}>
        ${yn($(h.title),h.authorDisplayName)}
        ${w(h.result??"not_played")}
        ${v(t,h)}
      </li>`;return Tt({title:x(a),about:l,actions:u},T`<ol class="rows">${a.challenges.map(m)}</ol>`)}function i([{overallScore:a,streaks:c,leaderboard:l},u]){if(!u.rounds.length)return gn("play","No round is complete yet","Play one in the control room. Its results and the leaderboard appear here.");let m=Object.entries(O).map(([d,p])=>[Ot(`${p}'s points`,a[`${d}Score`],T`<small>Rounds won: ${a[`${d}RoundWins`]}</small>`),Ot(`${p}'s streak`,c[d].current,T`<small>Best: ${c[d].best}</small>`)]),h=Sn(l,{Author:d=>T`<span class="lines">${d.displayName}</span>`,Points:d=>X(d.points),Played:d=>d.played,Won:d=>d.won});return T`
      <div class="stats">${m}</div>
      <div class="room"><div class="stack">${u.rounds.map(r)}${e.view(u.nextCursor)}</div>
      <div class="stack">${Tt({title:"Leaderboard"},h)}</div></div>`}return s??i(o)}import{html as Cn,only as kn,SettingsCard as U,useMemo as Tn,useRemote as On}from"../greenroom.js";var jt=["challengePoints","selectionAward","victoryAward"],Dt=["roundBonus","sweepEnabled","sweepPercent","sweepLabel"],It={arcade:100,classic:1},Rn=["shortlistSize","winnersCount","autoNext","autoNextSeconds","publicPage"],In=["aiParsing","aiTitles","aiRoundNameTone"],En={properties:{words:{type:"string",title:"One word or phrase on each line",maxLength:31e3}}},Et=t=>(t??"").split(/[,\n]/).map(e=>e.trim()).filter(Boolean);function Nt({workspace:t}){let[e,n]=On(t,()=>t.get("settings")),o=Tn(()=>({words:e?.values.blockedWords.join(`
`)}),[e]);if(n)return n;let{values:s,forms:r}=e,i=(l,u)=>t.send("PATCH","settings",{changes:l,shown:u});async function a({words:l},u,m=s.blockedWords){let[h,d]=[Et(l),Et(u.words)],p=m.filter(f=>h.includes(f)||!d.includes(f)),g=h.filter(f=>!d.includes(f));try{await i({blockedWords:[...new Set([...p,...g])]},{blockedWords:m})}catch(f){if(!f.details?.values)throw f;await a({words:l},u,f.details.values.blockedWords)}}let c=l=>({schema:kn(r.board,l),values:s,save:i});return Cn`<div class="stack narrow">
    <${U} title="Scoring" ...${c(["scoring",...jt,...Dt])}
      about="A round keeps the rules that it had at its first vote or start."
      follow=${(l,u)=>jn(r.board,l,u)} />
    <${U} title="The show" ...${c(Rn)} />
    <${U} title="Blocked words" schema=${En} values=${o} save=${a} merges
      about="New ideas that use one are refused. Take down anything that is already on air." />
    <${U} title="The model" ...${c(In)}
      about="With no model, the built-in parser and names are used." />
  </div>`}function jn({properties:t},e,n){return e.scoring===n.scoring?{scoring:"custom"}:e.scoring in It?Object.fromEntries([...jt.map(o=>[o,It[e.scoring]]),...Dt.map(o=>[o,t[o].default])]):{}}var G={section:"Control room",icon:"play",moderators:!0},Po=[{...G,path:"control",title:"Show",view:kt,live:{board:!0}},{...G,path:"rounds",title:"Past rounds",view:Rt},{...G,path:"bans",title:"Banned viewers",view:K},{section:"Settings",path:"rules",title:"Board rules",view:Nt}],Ao=[J],Lo=!0;export{Lo as hasSettingsPage,Po as pages,Ao as reviews};
