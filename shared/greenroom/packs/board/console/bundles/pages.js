import{card as At,empty as Lt,html as V,moment as Wt,twoLines as Mt,usePager as qt,useRemote as Ut}from"../greenroom.js";function K({workspace:t}){let e=qt(),n=i=>t.read("list_banned_viewers",i),[o,s]=Ut(t,n,{cursor:e.cursor});if(s)return s;if(!o.viewers.length&&!e.cursor)return Lt("check","Nobody is banned","You can ban an author as you take their idea down.");let r=({authorId:i,displayName:c,bannedAt:l})=>V`<li key=${i}>
    ${Mt(c,`Banned ${Wt(l)}`)}
    <button class="small" aria-label="Unban ${c}"
      onClick=${()=>t.act("unban_viewer",{authorId:i})}>Unban</button>
  </li>`;return V`<div class="stack narrow">
    ${At({title:"Banned viewers",about:"They can't suggest ideas or vote."},[V`<ul class="rows">${o.viewers.map(r)}</ul>`,e.view(o.nextCursor)])}
  </div>`}var J={matches:t=>t.agent_type.startsWith("board_"),async editor({workspace:t,proposal:e,schema:n,initial:o}){let{revision:s,revisions:r,...a}=n.properties;if(!a.challengeId&&!a.challengeIds)return{schema:{...n,properties:a},initial:o};let{challenges:i}=await t.read("get_board"),c=[e.arguments.challengeId??e.arguments.challengeIds].flat(),l=Object.fromEntries([...c.filter(Boolean).map(m=>[m,"As proposed"]),...i.map(({id:m,title:h})=>[m,h])]),u={enum:Object.keys(l),names:l};return a.challengeId?a.challengeId={title:"Challenge",...u}:a.challengeIds={title:"Challenges",type:"array",items:u},{schema:{...n,properties:a},initial:o}}};import{card as Tt,copy as un,html as q,loading as dn,number as mn,useTick as pn,Waiting as hn}from"../greenroom.js";import{card as ce,empty as ue,html as S,number as de,searchBox as me,select as pe,usePager as he,useRef as $e,useRemote as fe,useState as be}from"../greenroom.js";import{html as I,iconButton as se,openAction as re,openToolForm as ie}from"../greenroom.js";import{iconButton as at}from"../greenroom.js";import{confirmAction as st,openAction as Yt,openToolForm as Qt,twoLines as Xt}from"../greenroom.js";import{count as j,html as Vt,now as Ft,stopwatch as D,until as Z}from"../greenroom.js";var O={streamer:"Streamer",chat:"Chat"},_={streamer_won:"Streamer won",chat_won:"Chat won",skipped:"Skipped",voided:"Voided"},x=t=>t.name??`Round ${t.number}`,N=t=>t.winner?`${O[t.winner]} wins`:"A tie",Ht=/[\u202a-\u202e\u2066-\u2069\u200b\u2060\ufeff\u{e0000}]/gu,zt=t=>t.replace(/(\p{M}{3})\p{M}+/gu,"$1").replace(Ht,""),$=t=>Vt`<bdi>${zt(t)}</bdi>`,F=t=>t&&$(t),tt=(...t)=>t.filter(Boolean).flatMap((e,n)=>n?[" · ",e]:[e]);function B(t,...e){let n=t.objective!==t.title&&F(t.objective);return tt(n,H(t),...e)}function H({authorDisplayName:t,game:e,timeLimitSeconds:n,maxAttempts:o}){let s=[n&&`${D(n*1e3)} limit`,o&&j(o,"attempt")];return tt(F(t),F(e),...s)}function et({startedAt:t,endsAt:e,pausedAt:n,timeUp:o,secondsPlayed:s}){if(!n&&Z(t)>0)return{state:"Starts in",time:D(Z(t)),running:!1};let r=n?Date.parse(n):Ft(),a=e?Date.parse(e)-r:r-Date.parse(t)+s*1e3;return o||e&&a<=0?{state:"Time is up",time:D(0),running:!1}:{state:n?"Paused":e?"Time left":"Elapsed",time:D(a),running:!n}}function nt({attemptsUsed:t},{maxAttempts:e}){return e?t<=e?`${t} of ${j(e,"attempt")}`:`${j(t,"attempt")}, ${t-e} over the limit`:j(t,"attempt")}var ot=t=>Math.max(1,...t.entries.map(e=>e.votes));var C=(t,{id:e,revision:n},o,s)=>t.act(o,{challengeId:e,revision:n,...s}),z=()=>document.querySelector(".scoreboard")?.scrollIntoView(!1),P=(t,...e)=>Xt($(t.title),B(t,...e)),A=(t,e)=>Qt(t,"set_round_name",{title:"Name this round",fields:["name"],fixed:{roundNumber:e.number},editing:{name:x(e)}});function L(t,{id:e},{phase:n}){return st(t,"start_challenge",{challengeId:e},{...n==="collecting"?{title:"Start without a vote?",intro:"This closes submissions.",action:"Start now"}:{title:"Start this challenge?",action:"Start"},done:z})}function rt(t,{id:e}){return st(t,"set_challenge_status",{challengeId:e,status:"rejected"},{title:"Reject this challenge?",intro:"It leaves the screen and the contest.",action:"Reject",danger:!0})}function it(t,{id:e,authorId:n,authorDisplayName:o}){let s={type:"boolean",title:`Also ban ${o}, and take down their ideas`};return Yt(t,{title:"Take this challenge down?",intro:"Its words are erased from the overlay and past rounds. This can't be undone.",action:"Take down",danger:!0,schema:n&&{properties:{ban:s}},call:r=>r.values().ban?["ban_viewer",{authorId:n,challengeId:e}]:["take_down_challenge",{challengeId:e}]})}var W=(t,e)=>at("close",`Reject ${e.title}`,()=>rt(t,e)),v=(t,e)=>!e.takenDown&&at("alert",`Take down ${e.title}`,()=>it(t,e));import{badge as Gt}from"../greenroom.js";var Kt={streamer_won:"streamer",chat_won:"chat"},w=(t,e)=>Gt(t,e,Kt[t]);import{html as R,only as Jt,openAction as Zt,useState as te}from"../greenroom.js";var ee=60,lt=(t,e,n)=>t.act("set_shortlisted",{challengeIds:e,shortlisted:n}),ne=({shortlistIds:t,challenges:e})=>t.map(n=>e.find(o=>o.id===n));function ct({workspace:t,board:e,idea:n}){let[o,s]=te(null);async function r({target:a}){s(a.checked),await lt(t,[n.id],a.checked).finally(()=>s(null))}return R`<input type="checkbox" aria-label="Shortlist ${n.title}" onInput=${r}
    checked=${o??e.shortlistIds.includes(n.id)} />`}function ut(t,e){let{shortlistIds:n}=e,o=R`<button class="quiet" onClick=${()=>lt(t,n,!1)}>Clear</button>`,s=r=>R`<li key=${r.id}>${$(r.title)}</li>`;return R`<footer class="shortlist">
    ${n.length>0&&R`<ol aria-label="Shortlist">${ne(e).map(s)}</ol>`}
    <span class="muted">
      ${n.length<2?"Tick two or more for a vote.":`${n.length} on the shortlist.`}
    </span>
    ${n.length>0&&o}
    <button class="primary" disabled=${n.length<2} onClick=${()=>oe(t)}>
      Put to a vote
    </button>
  </footer>`}async function oe(t){let{input:e}=await t.get("forms/open_vote"),{channel:n,shortlistIds:o}=t.live.board,s=({session:r,shortlistIds:a})=>r.phase==="collecting"?a:o;await Zt(t,{title:"Put these challenges to a vote",intro:"This closes submissions.",action:"Open vote",schema:Jt(e,["durationSeconds","winnersCount"]),initial:{durationSeconds:ee,winnersCount:Math.min(n.winnersCount,o.length-1)},call:r=>["open_vote",{...r.values(),challengeIds:s(t.live.board)}],done:z})}var k={pending_review:"To review",approved:"Approved",queued:"Queued"},M={inbox:"Inbox",rejected:"Rejected"},Y={inbox:"To Inbox",rejected:"Reject"},ae={pending_review:{approved:"Approve",queued:"Queue",...Y},approved:{pending_review:"Unapprove",queued:"Queue",...Y},queued:{approved:"Unqueue",...Y},inbox:{pending_review:"Use in this round",rejected:"Reject"},rejected:{inbox:"To Inbox"}};function dt(t,e,n){let{id:o,title:s,status:r}=n,a=e.session.phase==="collecting",i=a&&r in k,c=Object.entries(ae[r]??{}).filter(([m])=>!n.takenDown&&(a||m in M)),l=([m,h])=>I`
    <button key=${m} class="small" aria-label="${h}: ${s}"
      onClick=${()=>C(t,n,"set_challenge_status",{status:m})}>${h}</button>`,u=I`<button class="small" aria-label="Start now: ${s}"
    onClick=${()=>L(t,n,e.session)}>Start now</button>`;return I`<li key=${o} data-id=${o} class=${i?"candidate":""}>
    ${i&&I`<${ct} workspace=${t} board=${e} idea=${n} />`}
    ${P(n,...n.warnings)}
    <div class="row moves">
      ${r!=="pending_review"&&w(r)}
      ${i&&r!=="pending_review"&&u}
      ${c.map(l)}
    </div>
    ${i&&se("pencil",`Edit ${s}`,()=>le(t,n))}
    ${v(t,n)}
  </li>`}var mt=t=>ie(t,"create_challenge",{title:"Add an idea",intro:"Write it as a viewer would. Time limits and attempts are read from the text.",action:"Add idea",fields:["text","authorDisplayName","game"]});async function le(t,e){let{input:n}=await t.get("forms/update_challenge"),{rawText:o,...s}=n.properties.updates.properties,r=a=>["update_challenge",{challengeId:e.id,updates:a}];await re(t,{title:"Edit challenge",intro:I`As submitted: ${$(e.rawText)}`,action:"Save",wide:!0,schema:{properties:s},initial:e,unchanged:r(Object.fromEntries(Object.keys(s).map(a=>[a,e[a]]))),call:a=>r(a.changes())})}var ge=25,ve=5e3,we="Viewers suggest them with !challenge. You can also add one, or look in the Inbox.",Se=(t,e)=>Date.parse(t.createdAt)-Date.parse(e.createdAt)||t.id.localeCompare(e.id);function ye(t,e){let n=Object.keys(k).reduce((a,i)=>a+t[i],0),o={...t,candidates:n},s=e?{candidates:"Candidates",...k,...M}:M,r=([a,i])=>[a,a==="rejected"?i:`${i} (${de(o[a])})`];return{sizes:o,shelves:Object.fromEntries(Object.entries(s).map(r))}}function xe(t,{phase:e,submissionsOpen:n,revision:o}){return{title:"Ideas",about:n?"Submissions are open.":"Submissions are closed. New ideas go to the Inbox.",actions:S`
      ${e==="collecting"&&S`<button onClick=${()=>t.act("set_submissions",{open:!n,revision:o})}>${n?"Close submissions":"Open submissions"}</button>`}
      <button onClick=${()=>mt(t)}>Add an idea</button>`}}function pt(t,e,n,o){return n.length?S`<ul class="rows">${n.map(s=>dt(t,e,s))}</ul>`:ue("inbox","No ideas here",o?"Try fewer words, or another list.":we)}function _e({workspace:t,board:e,total:n}){let o=$e({until:0,ideas:[],touched:new Set}).current,s=e.challenges.filter(l=>l.status in k).sort(Se),r=s.length<n,a=l=>e.challenges.find(u=>u.id===l.id)??(!o.touched.has(l.id)&&l),i=r&&Date.now()<o.until;o.ideas=i?o.ideas.map(a).filter(l=>l.status in k):s;function c({type:l,target:u}){o.until=Date.now()+ve,l==="click"&&o.touched.add(u.closest("li")?.dataset.id)}return S`<div onPointerMove=${c} onPointerDown=${c} onClickCapture=${c}>
    ${pt(t,e,o.ideas)}
    ${r&&S`<p class="pager muted">The list “To review” has the other candidates.</p>`}
  </div>`}function Ce({workspace:t,board:e,shelf:n,search:o,pager:s}){let a={status:n==="candidates"?null:n,search:o,limit:ge,cursor:s.cursor},i=()=>t.read("list_challenges",a),[c,l]=fe(t,i,a);return l||[pt(t,e,c.challenges,o),s.view(c.nextCursor)]}function ht({workspace:t,board:e}){let{session:n,counts:o}=e,s=he(),[r,a]=be({shelf:"candidates",search:""}),i=n.phase==="collecting",c=d=>p=>{a({...r,[d]:p}),s.reset()},{sizes:l,shelves:u}=ye(o,i),m=r.shelf in u?r.shelf:"inbox",h=m==="candidates"&&!r.search?S`<${_e} workspace=${t} board=${e} total=${l.candidates} />`:S`<${Ce} workspace=${t} shelf=${m} search=${r.search}
          pager=${s} board=${e} />`;return ce(xe(t,n),S`
      <div class="row filters">
        ${pe("List",m,u,c("shelf"))}
        ${me("Search ideas",r.search,c("search"))}
      </div>
      ${h}
      ${i&&ut(t,e)}`)}import{confirmAction as ke,html as E,iconButton as Te,label as $t,number as Oe}from"../greenroom.js";var Re=["collecting","voting","ready","live","complete"];function ft(t,{session:e,nextActions:n,lineupIds:o}){let s=p=>n.includes(p),r=(p,g)=>()=>ke(t,p,{},g),a=()=>A(t,e),i=r("generate_round_name",{title:"Use this name?",action:"Use it"}),c=r("complete_round",{title:"Complete this round?",intro:"Its results become final, and any bonus is added.",action:"Complete the round"}),l=()=>t.act("start_next_round",{revision:e.revision}),u=r("cancel_round",{title:"Cancel this round?",intro:"Its vote, scores and awards are dropped.",action:"Cancel the round",danger:!0}),m=(p,g,f)=>s(p)&&E`<button class=${g} onClick=${f}>${$t(p)}</button>`,h=p=>E`<li aria-current=${p===e.phase&&"step"}>${$t(p)}</li>`,d=([p,g])=>E`<p class="score ${p}">
    <span>${g}</span>
    <b>${Oe(e[`${p}Score`])}</b>
  </p>`;return E`<section class="scoreboard" aria-label="Round">
    <div>
      <div class="row">
        <h2 dir="auto">${x(e)}</h2>${Te("pencil","Rename the round",a)}
        ${o.length>0&&E`<button class="small quiet" onClick=${i}>Suggest a name</button>`}
      </div>
      <ol class="phases">${Re.map(h)}</ol>
    </div>
    ${Object.entries(O).map(d)}
    <div class="row">
      ${m("complete_round","primary",c)}
      ${m("start_next_round","primary",l)}
      ${m("cancel_round","danger",u)}
    </div>
  </section>`}import{badge as Fe,bar as He,card as ze,count as gt,empty as Ye,html as b,stopwatch as Qe,toast as Xe,until as Ge,useRef as Ke}from"../greenroom.js";import{card as Ie,confirmAction as Ee,empty as je,html as y,iconButton as De,openAction as Ne,openToolForm as Be,stopwatch as Pe,until as Ae,useRef as Le}from"../greenroom.js";var We=30;function bt({workspace:t,board:e}){let n=Le([]);n.current=[...new Set([...n.current,...e.lineupIds])].filter(i=>e.lineupIds.includes(i));let o=i=>e.challenges.find(c=>c.id===i),s=e.lineupIds.map(o).find(i=>i.status==="queued"),r=i=>y`<li key=${i.id}>
    ${P(i,e.nextStartAt&&i===s&&"Starts next")}
    <div class="row">${qe(t,e,i)}${v(t,i)}</div>
  </li>`,a=n.current.length?y`<ol class="rows">${n.current.map(o).map(r)}</ol>`:je("inbox","Every winner was rejected","Reopen the vote, or cancel the round.");return Ie(Me(t,e),a)}function Me(t,{session:e,nextActions:n,nextStartAt:o}){let s=()=>Be(t,"reopen_vote",{title:"Reopen the vote",intro:"The votes cast so far are kept.",action:"Reopen",fields:["durationSeconds"],initial:{durationSeconds:We}}),r=()=>t.act("hold_auto_next",{held:!!o,revision:e.revision}),a=n.includes("hold_auto_next"),i=o?`The next challenge starts by itself in ${Pe(Ae(o))}.`:"Nothing starts until you say so.";return{title:"Lineup",about:a&&i,actions:y`
      ${a&&y`<button class="small" onClick=${r}>${o?"Hold":"Start the countdown"}</button>`}
      ${n.includes("reopen_vote")&&y`<button class="small" onClick=${s}>Reopen vote</button>`}`}}function qe(t,{session:e,nextActions:n},o){let{title:s,status:r}=o;if(e.phase==="complete"||r==="active")return w(r,_[r]);if(r in _){let l=y`<button class="small" aria-label="Undo: ${s}"
      onClick=${()=>Ue(t,o)}>Undo</button>`;return y`
      ${w(r,_[r])}
      ${!o.takenDown&&l}
      ${De("pencil",`Change the result of ${s}`,()=>Ve(t,o))}`}let a=n.includes("start_challenge");return y`
    <button class=${a?"small primary":"small"} disabled=${!a} aria-label="Start: ${s}"
      onClick=${()=>L(t,o,e)}>Start</button>
    <button class="small" aria-label="Skip: ${s}"
      onClick=${()=>C(t,o,"resolve_challenge",{result:"skipped"})}>Skip</button>
    ${W(t,o)}`}function Ue(t,{id:e}){return Ee(t,"undo_challenge",{challengeId:e},{title:"Undo this result?",action:"Undo"})}function Ve(t,e){let n={enum:Object.keys(_),names:_},o=s=>["correct_result",{challengeId:e.id,result:s}];return Ne(t,{title:"Change this result",intro:$(e.title),action:"Save",schema:{properties:{result:n},required:["result"]},initial:{result:e.status},unchanged:o(e.status),call:s=>o(s.values().result)})}var Q=30;function vt(t,e){let{session:n,activeRound:o,lineupIds:s}=e,r=n.sweepLabel?`${n.sweepLabel}! `:"",a={workspace:t,board:e};return[n.phase==="voting"&&Je(t,e),n.phase==="complete"&&b`<div class="card">
        ${Ye("check",N(n),`${r}The scores are banked.`)}
      </div>`,o&&b`<${Ze} key=${o.id} ...${a} />`,(s.length>0||n.phase==="ready")&&b`<${bt} key=${n.id} ...${a} />`]}function wt(t,{revision:e}){return b`<button aria-label="Add ${Q} seconds" onClick=${()=>t.act("extend_clock",{seconds:Q,revision:e})}>+${Q} s</button>`}function Je(t,{ballot:e,session:n}){let o=e.entries.reduce((c,l)=>c+l.votes,0),s=`${gt(o,"vote")} · ${gt(e.winnersCount,"winner")}`,r=()=>t.act("close_vote",{ballotId:e.id,revision:n.revision}),a=b`
    <b class="countdown" role="timer">${Qe(Ge(e.endsAt))}</b>
    ${wt(t,n)}
    <button class="primary" onClick=${r}>Close vote</button>`,i=({position:c,challenge:l,votes:u})=>b`<li key=${l.id}>
    <span class="position">${c}</span>
    <div class="lines">
      <b>${$(l.title)}</b>
      <small>${B(l)}</small>
      ${He(u/ot(e))}
    </div>
    <b class="votes">${u}<span class="unseen"> votes</span></b>
    ${W(t,l)}
    ${v(t,l)}
  </li>`;return ze({title:"Chat is voting",about:s,actions:a},b`<ol class="rows ballot">${e.entries.map(i)}</ol>`)}function Ze({workspace:t,board:{activeRound:e,challenges:n,session:o}}){let s=n.find(d=>d.id===e.challengeId),r=(d,p)=>C(t,s,d,p),a=d=>()=>r("resolve_challenge",{result:d}),i=et(e),c=!!e.pausedAt,l=(d,p)=>p.length>0&&b`<p class="row"><small>${d}</small>${p.map(g=>Fe(null,g))}</p>`,u=s.constraints.map(d=>d.label),m=Ke(Promise.resolve()),h=d=>()=>{m.current=m.current.then(()=>r("adjust_attempts",{delta:d})).catch(p=>Xe(p.message,"bad"))};return b`<section class="card running" aria-label="Now playing">
    <header>
      <div><small>Now playing · ${H(s)}</small><h2>${$(s.title)}</h2>
        ${s.objective!==s.title&&b`<p class="muted">${$(s.objective)}</p>`}
        ${l("Rules",u)}
        ${l("Fails if",s.failureConditions)}
      </div>
      <p class="clock" role="timer"><small>${i.state}</small><b>${i.time}</b></p>
    </header>
    <footer>
      <button class="pause" disabled=${!c&&!i.running}
        onClick=${()=>r("set_challenge_paused",{paused:!c})}>
        ${c?"Resume":"Pause"}
      </button>
      ${e.endsAt&&wt(t,o)}
      <button aria-label="One attempt fewer" disabled=${!e.attemptsUsed}
        onClick=${h(-1)}>−</button>
      <button aria-label="One more attempt" onClick=${h(1)}>+</button>
      <span class="attempts">${nt(e,s)}</span>
      ${v(t,s)}
    </footer>
    <footer class="results">
      <button class="streamer" onClick=${a("streamer_won")}>Streamer won</button>
      <button class="chat" onClick=${a("chat_won")}>Chat won</button>
      <button onClick=${a("skipped")}>Skip</button>
      <button onClick=${a("voided")}>Void</button>
    </footer>
  </section>`}import{html as tn,toast as en,useEffect as nn,useRef as St}from"../greenroom.js";var on=500,yt="button, input[type=checkbox]",xt=t=>t.ariaLabel??t.textContent;function sn(t){let e=t.getBoundingClientRect();return[...t.querySelectorAll(yt)].map(n=>{let{x:o,y:s,width:r,height:a}=n.getBoundingClientRect();return{control:n,name:xt(n),x:o-e.x,y:s-e.y,width:r,height:a}})}var rn=({x:t,y:e,width:n,height:o},[s,r])=>s>=t&&s<=t+n&&r>=e&&r<=e+o;function _t({children:t}){let[e,n]=[St(),St([])],o=()=>n.current.filter(({at:r})=>Date.now()-r<on);nn(()=>{n.current=[...o(),{at:Date.now(),places:sn(e.current)}]});function s(r){let a=r.target.closest(yt);if(!a||r.detail===0)return;let i=e.current.getBoundingClientRect(),c=[r.clientX-i.x,r.clientY-i.y],l=u=>rn(u,c)&&(u.control!==a||u.name!==xt(a));o().some(({places:u})=>u.some(l))&&(r.preventDefault(),r.stopPropagation(),en("The page changed just as you clicked, so nothing was done.","bad"))}return tn`<div class="stack" ref=${e} onClickCapture=${s}>${t}</div>`}import{card as an,html as ln,useState as Ct}from"../greenroom.js";var cn={accepted:"Accepted.",duplicate:"That was already counted.",ignored:"That is not a command. Try !challenge TEXT or !vote N."};function kt({workspace:t}){let[e,n]=Ct({name:"Test viewer",text:""}),[o,s]=Ct(null),r=i=>c=>{n({...e,[i]:c.target.value}),s(null)};async function a(){let i=await t.send("POST","chat",e);s(i),i.outcome==="accepted"&&n(c=>c.text===e.text?{...c,text:""}:c)}return an({title:"Try it as a viewer",about:"It counts, as real chat does."},ln`
    <form class="stack trial" onSubmit=${a}>
      <input aria-label="Viewer's name" required value=${e.name} onInput=${r("name")} />
      <div class="row">
        <input aria-label="Chat message" placeholder="!challenge … or !vote 1" required
          value=${e.text} onInput=${r("text")} />
        <button>Send</button>
      </div>
      <small role="status">${o&&(cn[o.outcome]??o.reason)}</small>
    </form>`)}var $n=5,fn=250;function Ot({workspace:t}){pn(fn);let{board:e}=t.live;if(!e)return dn();let n=new URL(`overlay?channel=${t.id}`,location.href).href,o=Tt({title:"Overlay",about:"A 1920×1080 browser source for OBS.",actions:q`
      <button class="small" onClick=${()=>un(n)}>Copy address</button>
      <a class="button small" href=${n} target="_blank">Open</a>`}),s=(a,i)=>q`<li>
        <span class="position">${i+1}</span>
        <span class="lines">${a.displayName}</span>
        <b>${mn(a.points)}</b>
      </li>`,r=e.leaderboard.slice(0,$n);return q`<${_t}>
      ${ft(t,e)}
      <div class="room">
        <div class="stack">
          ${vt(t,e)}
          <${ht} workspace=${t} board=${e} />
        </div>
        <div class="stack">
          <${hn} workspace=${t} pack="board" />
          <${kt} workspace=${t} />
          ${r.length>0&&Tt({title:"Top authors"},q`<ol class="rows">${r.map(s)}</ol>`)}
          ${o}
        </div>
      </div>
    <//>`}import{badge as bn,card as Rt,empty as gn,html as T,iconButton as vn,moment as wn,number as X,stat as It,table as Sn,twoLines as yn,usePager as xn,useRemote as _n}from"../greenroom.js";function Et({workspace:t}){let e=xn(),n=i=>Promise.all([t.read("get_board"),t.read("list_rounds",i)]),[o,s]=_n(t,n,{limit:10,cursor:e.cursor});function r(i){let c=`Streamer ${X(i.streamerScore)}, chat ${X(i.chatScore)}`,l=`${wn(i.completedAt)} · ${c}`,u=[i.sweepLabel&&bn(null,i.sweepLabel),w(`${i.winner}_won`,N(i)),vn("pencil",`Rename ${x(i)}`,()=>A(t,i))],m=h=>T`<li key=${h.id}>
        ${yn($(h.title),h.authorDisplayName)}
        ${w(h.result??"not_played")}
        ${v(t,h)}
      </li>`;return Rt({title:x(i),about:l,actions:u},T`<ol class="rows">${i.challenges.map(m)}</ol>`)}function a([{overallScore:i,streaks:c,leaderboard:l},u]){if(!u.rounds.length)return gn("play","No round is complete yet","Play one in the control room. Its results and the leaderboard appear here.");let m=Object.entries(O).map(([d,p])=>[It(`${p}'s points`,i[`${d}Score`],T`<small>Rounds won: ${i[`${d}RoundWins`]}</small>`),It(`${p}'s streak`,c[d].current,T`<small>Best: ${c[d].best}</small>`)]),h=Sn(l,{Author:d=>T`<span class="lines">${d.displayName}</span>`,Points:d=>X(d.points),Played:d=>d.played,Won:d=>d.won});return T`
      <div class="stats">${m}</div>
      <div class="room"><div class="stack">${u.rounds.map(r)}${e.view(u.nextCursor)}</div>
      <div class="stack">${Rt({title:"Leaderboard"},h)}</div></div>`}return s??a(o)}import{html as Cn,only as kn,SettingsCard as U,useMemo as Tn,useRemote as On}from"../greenroom.js";var Nt=["challengePoints","selectionAward","victoryAward"],Bt=["roundBonus","sweepEnabled","sweepPercent","sweepLabel"],jt={arcade:100,classic:1},Rn=["shortlistSize","winnersCount","autoNext","autoNextSeconds","publicPage"],In=["aiParsing","aiTitles","aiRoundNameTone"],En={properties:{words:{type:"string",title:"One word or phrase on each line",maxLength:31e3}}},Dt=t=>(t??"").split(/[,\n]/).map(e=>e.trim()).filter(Boolean);function Pt({workspace:t}){let[e,n]=On(t,()=>t.get("settings")),o=Tn(()=>({words:e?.values.blockedWords.join(`
`)}),[e]);if(n)return n;let{values:s,forms:r}=e,a=(l,u)=>t.send("PATCH","settings",{changes:l,shown:u});async function i({words:l},u,m=s.blockedWords){let[h,d]=[Dt(l),Dt(u.words)],p=m.filter(f=>h.includes(f)||!d.includes(f)),g=h.filter(f=>!d.includes(f));try{await a({blockedWords:[...new Set([...p,...g])]},{blockedWords:m})}catch(f){if(!f.details?.values)throw f;await i({words:l},u,f.details.values.blockedWords)}}let c=l=>({schema:kn(r.board,l),values:s,save:a});return Cn`<div class="stack narrow">
    <${U} title="Scoring" ...${c(["scoring",...Nt,...Bt])}
      about="A round keeps the rules that it had at its first vote or start."
      follow=${(l,u)=>jn(r.board,l,u)} />
    <${U} title="The show" ...${c(Rn)} />
    <${U} title="Blocked words" schema=${En} values=${o} save=${i} merges
      about="New ideas that use one are refused. Take down anything that is already on air." />
    <${U} title="The model" ...${c(In)}
      about="With no model, the built-in parser and names are used." />
  </div>`}function jn({properties:t},e,n){return e.scoring===n.scoring?{scoring:"custom"}:e.scoring in jt?Object.fromEntries([...Nt.map(o=>[o,jt[e.scoring]]),...Bt.map(o=>[o,t[o].default])]):{}}var G={section:"Control room",icon:"play",moderators:!0},Qo=[{...G,path:"control",title:"Show",view:Ot,live:{board:!0}},{...G,path:"rounds",title:"Past rounds",view:Et},{...G,path:"bans",title:"Banned viewers",view:K},{section:"Settings",path:"rules",title:"Board rules",view:Pt}],Xo=[J],Go=!0;export{Go as hasSettingsPage,Qo as pages,Xo as reviews};
